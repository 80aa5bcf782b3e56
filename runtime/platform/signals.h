// Ctrl-C and SIGTERM, turned into a request to leave.
#pragma once

#include <stdbool.h>

// If the process has not left two seconds after a request, it is ended outright.
void signals_install(void);
bool signals_want_exit(void);
// After a request, allows that long from now instead, for work that must not be lost.
void signals_extend_grace(unsigned seconds);
// `interrupt` runs inside the signal handler, to stop work that does not poll.
void signals_on_exit_request(void (*interrupt)(void));
