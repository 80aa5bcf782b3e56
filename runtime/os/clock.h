// Time, in seconds.
#pragma once

#include <stdbool.h>
#include <time.h>

// It never goes back, and is safe in a signal handler and on any thread.
double clock_now(void);
// From now on the clock stands still while the process is stopped, as by Ctrl-Z, SIGSTOP or a debugger.
void clock_leave_out_stops(void);
// A signal cuts it short.
void clock_wait(double seconds);

// The time since 1970 by the calendar, which may be set back.
double clock_date(void);
// Splits such a time into its day and hour, in the time zone that was chosen.
struct tm clock_local_date(double seconds);
// How far ahead of UTC that zone is at such a time.
int clock_seconds_east(double seconds);
// Chooses UTC or the user's own zone. It changes the environment, so it comes before any driver's threads.
void clock_choose_zone(bool utc);
// Makes local time that far ahead of UTC, all year.
void clock_fix_zone(int seconds_east);
