#include "devices/devices.h"
#include "os/descriptor.h"

#include <stdlib.h>

void send_to_luster(const void *bytes, size_t size) {
  if (!descriptor_write_all(DESCRIPTOR_OUTPUT, bytes, size)) _Exit(0);
}

bool luster_has_left(double seconds) { return descriptor_await_input(DESCRIPTOR_INPUT, seconds); }
