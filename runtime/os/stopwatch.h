// Time that a script has held the frame, leaving out the waits that are not its fault.
#pragma once

#include <stdbool.h>
#include <stddef.h>

void stopwatch_start(void);
// These two nest, and bracket a compile or a load. An unsuccessful one counts after all, or a loop of them
// would never end.
void stopwatch_excuse(void);
void stopwatch_resume(bool succeeded);
// These two nest, and bracket a wait for the renderer, which is left out while the frame has made few calls.
void stopwatch_begin_drawing(size_t calls);
void stopwatch_end_drawing(void);
// Safe in a signal handler.
bool stopwatch_has_passed(double limit);
