// Time that a script has held the frame, leaving out the waits that are not its fault.
#pragma once

#include <stdbool.h>

void stopwatch_start(void);
// These two nest, and bracket a compile or a load. An unsuccessful one counts after all, or a loop of them
// would never end.
void stopwatch_excuse(void);
void stopwatch_resume(bool succeeded);
// Safe in a signal handler.
double stopwatch_seconds(void);
