// Captures the pointer for a sketch that asks for it, except while the user needs it for something else.
#pragma once

#include "window/event.h"

#include <stdbool.h>

// Esc lets the pointer go, and a click takes it again. Returns whether the event was for that alone.
bool pointer_take_event(const Event *event);
// Follows anything that may have changed the sketch's wish, paused it, or opened the inspector.
void pointer_update(void);
