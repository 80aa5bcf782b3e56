// A pixel buffer, for reading a texture back without waiting for the drawing. Its holder calls
// readback_close.
#pragma once

#include "gpu/texture.h"

#include <stdint.h>

// All zeros is an empty one.
typedef struct {
  unsigned buffer;
  size_t size;
  bool is_mapped;
} Readback;

// Queues a copy of the whole texture as 8-bit RGBA, with rows from the bottom.
void readback_start(Readback *readback, Texture *texture);
// Waits for the copy. Any thread may read the result until the next start or close.
const uint8_t *readback_map(Readback *readback, Error *error);
void readback_close(Readback *readback);
