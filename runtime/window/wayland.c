// For the systems that have no Wayland.
#include "window/wayland.h"

bool wayland_open(struct GLFWwindow *window) {
  (void)window;
  return false;
}

void wayland_close(void) {}

void wayland_discard_buffer(void) {}

void wayland_await_frame(bool vsync) { (void)vsync; }

float wayland_unplaced_scale(void) { return 1; }

void wayland_roundtrip(void) {}

bool wayland_is_lost(void) { return false; }
