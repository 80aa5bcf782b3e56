#include "inspector/pace.h"

#include "inspector/refresh.h"
#include "os/clock.h"
#include "render/builtins.h"

#include <math.h>

// Slow work gets less than its share of rest, or what it shows would be too old.
static const double REST_PER_WORK = 10, LONG_REST = 2, REST_PER_SLOW_WORK = 3;

bool pace_begin(Pace *pace) {
  pace->began_at = clock_now();
  if (pace->began_at >= pace->due_at) return true;
  if (pace->serial != frame_now()->serial) inspector_refresh();
  return false;
}

void pace_end(Pace *pace, double least_wait) {
  double now = clock_now(), work = now - pace->began_at;
  double rest = fmax(fmin(REST_PER_WORK * work, LONG_REST), REST_PER_SLOW_WORK * work);
  pace->due_at = now + fmax(rest, least_wait);
  pace->serial = frame_now()->serial;
}
