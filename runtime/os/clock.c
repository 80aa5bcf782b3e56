#include "os/clock.h"

#include "os/port.h"
#include "os/task.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

// No signal tells a process when SIGSTOP came. So a thread reads the clock at a steady beat, and a gap of
// several beats between readings is a stop.
static const double BEAT = 0.05, LONGEST_GAP = 0.2;

static struct {
  atomic_bool has_beat;
  _Atomic double stopped, last_reading;
} timeline;

static double system_time(void) { return (double)uv_hrtime() * 1e-9; }

// Whoever reads first after a stop takes it out; the exchange fails for the others, and they read again.
double clock_now(void) {
  if (!timeline.has_beat) return system_time();
  for (;;) {
    double stopped = timeline.stopped, now = system_time() - stopped, last = timeline.last_reading;
    if (now <= last) return last;
    if (now - last > LONGEST_GAP)
      atomic_compare_exchange_strong(&timeline.stopped, &stopped, stopped + (now - last));
    else if (atomic_compare_exchange_strong(&timeline.last_reading, &last, now))
      return now;
  }
}

static void beat(void) {
  for (;; clock_wait(BEAT)) clock_now();
}

void clock_leave_out_stops(void) {
  timeline.last_reading = system_time();
  timeline.has_beat = task_start_service(beat);
}

double clock_date(void) {
  uv_timeval64_t now = {0};
  uv_gettimeofday(&now);
  return (double)now.tv_sec + now.tv_usec * 1e-6;
}

// The local date is turned back into seconds as if it were UTC's, by POSIX's formula.
int clock_seconds_east(double seconds) {
  struct tm date = clock_local_date(seconds);
  int64_t year = date.tm_year;
  int64_t days = date.tm_yday + (year - 70) * 365 + (year - 69) / 4 - (year - 1) / 100 + (year + 299) / 400;
  return (int)((double)(((days * 24 + date.tm_hour) * 60 + date.tm_min) * 60 + date.tm_sec) - floor(seconds));
}

// POSIX counts the offset westward.
void clock_fix_zone(int seconds_east) {
  char zone[40];
  int size = abs(seconds_east);
  snprintf(zone, sizeof zone, "LOC%c%d:%02d:%02d", seconds_east > 0 ? '-' : '+', size / 3600, size / 60 % 60,
           size % 60);
  uv_os_setenv("TZ", zone);
  port_read_time_zone();
}

void clock_choose_zone(bool utc) {
  if (utc) uv_os_setenv("TZ", "UTC0");
  port_read_time_zone();
}
