// For the systems that have no EGL: the context is that of a window which is never shown. The system chooses
// the GPU, so there is one device.
#include "window/headless.h"

#include "window/window.h"

static bool is_open;

int headless_device_count(void) { return 1; }

bool headless_device_is_software(int device) {
  (void)device;
  return false;
}

GlLoader headless_open(int device, Error *error) {
  (void)device;
  GlLoader loader = window_open(1, 1, false, error);
  is_open = loader != NULL;
  return loader;
}

void headless_close(void) {
  if (is_open) window_close();
  is_open = false;
}
