// Ctrl-C, SIGTERM and a hang-up (unless under nohup), turned into a request to leave.
#pragma once

#include <stdbool.h>

// If the process has not left two seconds after a request, it is ended outright. Time that the process
// spends stopped is left out of the clock.
void signals_install(void);
bool signals_want_exit(void);
// After a request, allows 20 seconds from now instead, for work that must not be lost.
void signals_extend_grace(void);
// `interrupt` runs inside the signal handler, to stop work that does not poll.
void signals_on_exit_request(void (*interrupt)(void));
// `rescue` gets 20 seconds when the process is ended outright, or a library calls exit. It may run on another
// thread while the main one is halted with any lock held, so it must not allocate, free or draw.
void signals_on_sudden_exit(void (*rescue)(void));

// Interrupts the main thread with `tick` after `delay` seconds and then every `interval`, until it is
// stopped. `tick` runs inside a signal handler. There is one such timer.
void signals_start_timer(void (*tick)(void), double delay, double interval);
void signals_stop_timer(void);
