#include "platform/stopwatch.h"

#include "base/clock.h"

#include <math.h>
#include <stdatomic.h>

static _Atomic double started, excused_at, waited, waiting_since;
static atomic_int excuses, waits;
static int excused_count;
static atomic_size_t calls_drawn;

// More than any set-up needs, and few enough that an endless loop of compiles is still stopped.
enum { MOST_EXCUSES = 2000 };
// An endless loop of small draws passes the first at once; one of large draws meets the second.
enum { MOST_PATIENT_CALLS = 5000, MOST_WAITING_IN_LIMITS = 4 };

void stopwatch_start(void) {
  started = waiting_since = clock_now();
  waited = 0;
  excused_count = 0;
  calls_drawn = 0;
}

void stopwatch_excuse(void) {
  if (excuses == 0) excused_at = clock_now();
  excuses++;
}

void stopwatch_resume(bool succeeded) {
  if (excuses == 1 && succeeded && excused_count++ < MOST_EXCUSES)
    started = started + clock_now() - excused_at;
  excuses--;
}

static bool is_patient(void) { return calls_drawn <= MOST_PATIENT_CALLS; }

void stopwatch_begin_drawing(size_t calls) {
  calls_drawn += calls;
  if (waits == 0 && is_patient()) waiting_since = clock_now();
  waits++;
}

void stopwatch_end_drawing(void) {
  if (waits == 1 && is_patient()) waited = waited + clock_now() - waiting_since;
  waits--;
}

bool stopwatch_has_passed(double limit) {
  double now = excuses ? excused_at : clock_now();
  double waiting = is_patient() ? waited + (waits ? fmax(now - waiting_since, 0) : 0) : 0;
  return now - started - fmin(waiting, MOST_WAITING_IN_LIMITS * limit) >= limit;
}
