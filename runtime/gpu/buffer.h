// Blocks of GPU memory for vertices, indices and compute shaders.
#pragma once

#include "base/error.h"
#include "base/object.h"

typedef enum { SCALAR_FLOAT, SCALAR_INT, SCALAR_UINT } Scalar;

// A list of items, each of which is `components` four-byte numbers.
typedef struct {
  Scalar scalar;
  int components, count;
  int stride;        // in numbers; more than `components` where items are padded
  int holds_indices; // of a draw, and so in WebGL can hold nothing else
} BufferShape;

// Drivers round a storage block's size up to this many bytes, and so a buffer's is too.
enum { BUFFER_GRAIN = 16 };

typedef struct Buffer {
  Object object;
  unsigned name;
  size_t size, streamed, charged;
  unsigned long version; // differs after every change
  BufferShape shape;
  struct Buffer *converted; // the same numbers as another scalar
  void *contents;           // see buffer_contents
} Buffer;

extern const ObjectType BUFFER_TYPE;

// `items` has no padding, and is NULL for zeros. The caller owns the reference.
Buffer *buffer_new(BufferShape shape, const void *items, Error *error);
// Both count in items, which must lie inside the buffer, and have no padding in memory.
void buffer_write(Buffer *buffer, int first, int count, const void *items);
void buffer_read(const Buffer *buffer, int first, int count, void *items);
// All its bytes, which it keeps until it changes.
const void *buffer_contents(const Buffer *buffer);
// Follows a write by a shader.
void buffer_changed(Buffer *buffer);
// The buffer itself, or a copy that it owns; NULL if there is no memory for one.
Buffer *buffer_as(Buffer *buffer, Scalar scalar);
void buffer_bind_storage(Buffer *buffer, int binding);

// A shapeless buffer for buffer_stream.
Buffer *buffer_new_stream(bool holds_indices);
// Adds bytes for the next draw without waiting for earlier ones, and returns their offset.
size_t buffer_stream(Buffer *buffer, const void *bytes, size_t size);

// Between a number and the four bytes that hold it. One out of an integer's range is clamped.
uint32_t scalar_pack(Scalar scalar, double number);
double scalar_unpack(Scalar scalar, uint32_t bits);
