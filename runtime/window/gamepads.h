// Game controllers, through GLFW's mappings.
#pragma once

#include "window/input.h"

// Adds an event for each control that has changed since the last call. The window must be open.
void gamepads_poll(void (*add)(Event event));
