// A page always has its canvas.
#include "window/headless.h"

#include <stddef.h>

int headless_device_count(void) { return 0; }

bool headless_device_is_software(int device) { return (void)device, false; }

GlLoader headless_open(int device, Error *error) {
  (void)device;
  error_set(error, "a web page cannot run without its canvas");
  return NULL;
}

void headless_close(void) {}
