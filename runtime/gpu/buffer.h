// Blocks of GPU memory for vertices and indices.
#pragma once

#include "base/error.h"
#include "base/object.h"

typedef struct {
  Object object;
  unsigned name;
  size_t size;
} Buffer;

// The caller owns the reference.
Buffer *buffer_new(const void *bytes, size_t size, Error *error);
// An empty buffer for buffer_stream.
Buffer *buffer_new_stream(void);
// Replaces the contents without waiting for the draws that use them.
void buffer_stream(Buffer *buffer, const void *bytes, size_t size);
// The range must lie inside the buffer.
void buffer_write(Buffer *buffer, size_t offset, const void *bytes, size_t size);
void buffer_read(const Buffer *buffer, size_t offset, void *bytes, size_t size);
