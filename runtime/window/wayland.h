// What GLFW leaves undone on Wayland. Only window.c uses this.
#pragma once

#include <stdbool.h>

struct GLFWwindow;

// Returns false on any other window system, where only wayland_close may then be called. GLFW's hints must
// still be the window's. Afterwards no context is current.
bool wayland_open(struct GLFWwindow *window);
void wayland_close(void);

// Call it before the window is first shown, so that it appears at its latest size.
void wayland_discard_buffer(void);
// Stands in for the driver's vsync, which waits without end on a hidden window. Call it before each swap.
void wayland_await_frame(bool vsync);
// The scale to assume while GLFW reports 1, as it does for any window that is on no monitor.
float wayland_unplaced_scale(void);
// Returns once the compositor has answered every request so far. GLFW's callbacks run meanwhile.
void wayland_roundtrip(void);
// Whether the compositor has gone, after which GLFW's polling may never return.
bool wayland_is_lost(void);
