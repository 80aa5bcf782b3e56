// Readings of the GPU's clock, taken in order with the drawing and collected later, so that nothing waits.
#pragma once

#include "base/array.h"

#include <stdbool.h>

// All zeros is an empty one. Its holder calls timer_close.
typedef struct {
  ARRAY(unsigned) queries; // kept from one use to the next
  size_t stamps;           // set it to 0 to start again
} Timer;

// Notes the moment at which the GPU finishes all that it has been given so far.
void timer_stamp(Timer *timer);
bool timer_is_ready(const Timer *timer);
// From one stamp of a ready timer to the next.
double timer_seconds(const Timer *timer, size_t stamp);
void timer_close(Timer *timer);
