#include "gpu/buffer.h"

#include "gpu/command.h"
#include "gpu/device.h"

#include <glad/gl.h>

static void destroy(void *object) {
  Buffer *buffer = object;
  commands_forget_buffer(buffer);
  glDeleteBuffers(1, &buffer->name);
  gpu_memory_charge(&buffer->size, 0);
}

static const ObjectType BUFFER_TYPE = {"buffer", destroy};

// This binding point is no part of the drawing state.
static GLenum bind(const Buffer *buffer) {
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
  return GL_COPY_WRITE_BUFFER;
}

static void allocate(Buffer *buffer, const void *bytes, size_t size, GLenum usage) {
  glBufferData(bind(buffer), (GLsizeiptr)size, bytes, usage);
  gpu_memory_charge(&buffer->size, size);
}

Buffer *buffer_new_stream(void) {
  Buffer *buffer = object_new(&BUFFER_TYPE, sizeof *buffer);
  glGenBuffers(1, &buffer->name);
  return buffer;
}

Buffer *buffer_new(const void *bytes, size_t size, Error *error) {
  if (!gpu_memory_admit(size, error)) return NULL;
  Buffer *buffer = buffer_new_stream();
  allocate(buffer, bytes, size, GL_STATIC_DRAW);
  if (gpu_check(error)) return buffer;
  object_drop(buffer);
  return NULL;
}

void buffer_stream(Buffer *buffer, const void *bytes, size_t size) {
  allocate(buffer, bytes, size, GL_STREAM_DRAW);
}

void buffer_write(Buffer *buffer, size_t offset, const void *bytes, size_t size) {
  glBufferSubData(bind(buffer), (GLintptr)offset, (GLsizeiptr)size, bytes);
}

void buffer_read(const Buffer *buffer, size_t offset, void *bytes, size_t size) {
  glGetBufferSubData(bind(buffer), (GLintptr)offset, (GLsizeiptr)size, bytes);
}
