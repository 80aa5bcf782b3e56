// Monotonic time, in seconds.
#pragma once

// Safe in a signal handler, and on any thread.
double clock_now(void);
// From now on the clock stands still while the process is stopped, as by Ctrl-Z, SIGSTOP or a debugger.
void clock_leave_out_stops(void);
// A signal cuts it short.
void clock_sleep(double seconds);
