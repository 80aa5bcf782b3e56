// Monotonic time, in seconds.
#pragma once

double clock_now(void);
// A signal cuts it short.
void clock_sleep(double seconds);
