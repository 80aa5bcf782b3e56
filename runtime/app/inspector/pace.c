#include "app/inspector/pace.h"

#include "app/inspector/inspector.h"
#include "draw/builtins.h"
#include "platform/clock.h"

#include <math.h>

static const double REST_PER_WORK = 10, LONGEST_REST = 2;

bool pace_begin(Pace *pace) {
  pace->began_at = clock_now();
  if (pace->began_at >= pace->due_at) return true;
  if (pace->drawing != frame_info.drawing) inspector_refresh();
  return false;
}

void pace_end(Pace *pace, double least_wait) {
  double now = clock_now();
  pace->due_at = now + fmin(fmax(least_wait, REST_PER_WORK * (now - pace->began_at)), LONGEST_REST);
  pace->drawing = frame_info.drawing;
}
