#include "platform/stopwatch.h"

#include "base/clock.h"

#include <stdatomic.h>

static _Atomic double started, excused_at;
static atomic_int excuses;
static int excused_count;

// More than any set-up needs, and few enough that an endless loop of compiles is still stopped.
enum { MOST_EXCUSES = 2000 };

void stopwatch_start(void) {
  started = clock_now();
  excused_count = 0;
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

double stopwatch_seconds(void) { return (excuses ? excused_at : clock_now()) - started; }
