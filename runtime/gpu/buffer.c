#include "gpu/buffer.h"

#include "base/memory.h"
#include "base/mending.h"
#include "gpu/command.h"
#include "gpu/device.h"

#include <glad/gl.h>
#include <math.h>

static void destroy(void *object) {
  Buffer *buffer = object;
  commands_forget_buffer(buffer);
  glDeleteBuffers(1, &buffer->name);
  gpu_memory_charge(&buffer->charged, 0);
  object_drop(buffer->converted);
  free(buffer->contents);
}

// In WebGL, the first place that a buffer is bound to settles what it may hold.
static GLuint new_name(BufferShape shape) {
  GLuint name;
  glGenBuffers(1, &name);
  if (!shape.holds_indices) return name;
  commands_bind_indices(name);
  commands_bind_indices(0);
  return name;
}

// This binding point is no part of the drawing state.
static GLenum bind(const Buffer *buffer) {
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
  return GL_COPY_WRITE_BUFFER;
}

static void allocate(Buffer *buffer, const void *bytes, size_t size, GLenum usage) {
  glBufferData(bind(buffer), (GLsizeiptr)size, bytes, usage);
  buffer->size = size;
  // A stream is Luster's own, and is made during a draw, which cannot be refused.
  if (usage != GL_STREAM_DRAW) gpu_memory_charge(&buffer->charged, size);
}

typedef struct {
  GLuint name;
  size_t size;
  BufferShape shape;
} SavedBuffer;

static void copy_whole(GLuint from, GLuint to, size_t size) {
  glBindBuffer(GL_COPY_READ_BUFFER, from);
  glBindBuffer(GL_COPY_WRITE_BUFFER, to);
  if (size) glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)size);
}

// A buffer never changes size, so a spare always fits.
static void *save(void *object, void *spare) {
  Buffer *buffer = object;
  SavedBuffer *saved =
      spare ? spare : memory_copy(&(SavedBuffer){0, buffer->size, buffer->shape}, sizeof *saved);
  if (object_is_dying(buffer)) {
    commands_forget_buffer(buffer);
    GLuint unused = saved->name;
    saved->name = buffer->name;
    buffer->name = unused;
    return saved;
  }
  if (!spare) {
    saved->name = new_name(saved->shape);
    glBindBuffer(GL_COPY_WRITE_BUFFER, saved->name);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)saved->size, NULL, GL_STATIC_COPY);
  }
  copy_whole(buffer->name, saved->name, saved->size);
  return saved;
}

static void restore(void *object, void *contents) {
  Buffer *buffer = object;
  const SavedBuffer *saved = contents;
  if (!buffer->name) {
    buffer->name = new_name(saved->shape);
    allocate(buffer, NULL, saved->size, GL_STATIC_DRAW);
    buffer->shape = saved->shape;
  }
  copy_whole(saved->name, buffer->name, saved->size);
  buffer_changed(buffer);
}

static void discard(void *saved) {
  glDeleteBuffers(1, &((SavedBuffer *)saved)->name);
  free(saved);
}

static size_t weigh(const void *buffer) { return ((const Buffer *)buffer)->size; }

// With no saved contents, it reads the buffer itself.
static bool read_floats(void *saved, void *object, float *numbers) {
  const Buffer *buffer = object;
  glBindBuffer(GL_COPY_READ_BUFFER, saved ? ((SavedBuffer *)saved)->name : buffer->name);
  glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)buffer->size, numbers);
  return true;
}

static void mend(void *object, const Past *past, Mending *mending) {
  Buffer *buffer = object;
  if (buffer->shape.scalar != SCALAR_FLOAT || !buffer->size) return;
  float *numbers = memory_new(buffer->size, 1);
  read_floats(NULL, buffer, numbers);
  Cure cure = mend_floats(numbers, buffer->size / sizeof *numbers, (size_t)buffer->shape.stride, past,
                          read_floats, buffer);
  if (cure) {
    object_preserve(buffer);
    glBufferSubData(bind(buffer), 0, (GLsizeiptr)buffer->size, numbers);
    buffer_changed(buffer);
    mending_note(mending, cure, "a buffer of %d items", buffer->shape.count);
  }
  free(numbers);
}

const ObjectType BUFFER_TYPE = {
    "buffer", destroy, NULL,
    &(const Saver){save, restore, discard, weigh, .mend = mend, .copies_on_gpu = true}};

Buffer *buffer_new_stream(bool holds_indices) {
  Buffer *buffer = object_new(&BUFFER_TYPE, sizeof *buffer);
  buffer->object.is_scratch = true;
  buffer->shape.holds_indices = holds_indices;
  buffer->name = new_name(buffer->shape);
  return buffer;
}

static void forget_contents(Buffer *buffer) {
  free(buffer->contents);
  buffer->contents = NULL;
}

// The first mapping is of the whole, so that a driver which cannot orphan waits for every earlier draw.
static void write_mapped(const Buffer *buffer, size_t offset, const void *bytes, size_t size) {
  GLbitfield access =
      offset ? GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_UNSYNCHRONIZED_BIT : GL_MAP_INVALIDATE_BUFFER_BIT;
  void *room = glMapBufferRange(bind(buffer), (GLintptr)offset, (GLsizeiptr)(offset ? size : buffer->size),
                                GL_MAP_WRITE_BIT | access);
  if (!room) return; // out of memory, which gpu_check reports
  memcpy(room, bytes, size);
  glUnmapBuffer(GL_COPY_WRITE_BUFFER);
}

// A full buffer is orphaned by the mapping and not made anew, which lets a driver use its storage again.
size_t buffer_stream(Buffer *buffer, const void *bytes, size_t size) {
  enum { STREAM_GRAIN = 512 << 10 };
  if (buffer->streamed + size > buffer->size) {
    size_t wanted = (size / STREAM_GRAIN + 1) * STREAM_GRAIN;
    if (wanted > buffer->size || wanted < buffer->size / 8) allocate(buffer, NULL, wanted, GL_STREAM_DRAW);
    buffer->streamed = 0;
  }
  size_t offset = buffer->streamed;
  if (size == 0) return offset;
  if (gpu_limits()->is_webgl)
    glBufferSubData(bind(buffer), (GLintptr)offset, (GLsizeiptr)size, bytes);
  else
    write_mapped(buffer, offset, bytes, size);
  forget_contents(buffer);
  buffer->streamed += (size + BUFFER_GRAIN - 1) / BUFFER_GRAIN * BUFFER_GRAIN;
  return offset;
}

static size_t bytes_of(int items, int numbers_each) {
  return (size_t)items * (size_t)numbers_each * sizeof(uint32_t);
}

static void copy_items(char *to, int to_stride, const char *from, int from_stride, int count,
                       int components) {
  for (int i = 0; i < count; i++)
    memcpy(to + bytes_of(i, to_stride), from + bytes_of(i, from_stride), bytes_of(1, components));
}

// NULL where the items can be sent as they are.
static void *padded(BufferShape shape, int count, const void *items) {
  if (items && shape.stride == shape.components) return NULL;
  void *copy = memory_new(bytes_of(count, shape.stride), 1);
  if (items) copy_items(copy, shape.stride, items, shape.components, count, shape.components);
  return copy;
}

Buffer *buffer_new(BufferShape shape, const void *items, Error *error) {
  size_t size = bytes_of(shape.count, shape.stride);
  if (!gpu_memory_admit(size, error)) return NULL;
  Buffer *buffer = buffer_new_stream(shape.holds_indices);
  buffer->object.is_scratch = false;
  buffer->shape = shape;
  void *copy = padded(shape, shape.count, items);
  allocate(buffer, NULL, (size + BUFFER_GRAIN - 1) / BUFFER_GRAIN * BUFFER_GRAIN, GL_STATIC_DRAW);
  if (size) glBufferSubData(bind(buffer), 0, (GLsizeiptr)size, copy ? copy : items);
  free(copy);
  object_record(buffer, &shape, sizeof shape);
  if (items) object_record(buffer, items, bytes_of(shape.count, shape.components));
  if (gpu_check(error)) return buffer;
  object_drop(buffer);
  return NULL;
}

void buffer_changed(Buffer *buffer) {
  static unsigned long changes;
  buffer->version = ++changes;
  OBJECT_ASSIGN(buffer->converted, NULL);
  forget_contents(buffer);
}

const void *buffer_contents(const Buffer *buffer) {
  if (buffer->contents) return buffer->contents;
  void *contents = memory_resize(NULL, buffer->size, 1);
  glGetBufferSubData(bind(buffer), 0, (GLsizeiptr)buffer->size, contents);
  return ((Buffer *)buffer)->contents = contents;
}

void buffer_write(Buffer *buffer, int first, int count, const void *items) {
  BufferShape shape = buffer->shape;
  object_will_change(buffer, &first, sizeof first);
  object_record(buffer, items, bytes_of(count, shape.components));
  void *copy = padded(shape, count, items);
  glBufferSubData(bind(buffer), (GLintptr)bytes_of(first, shape.stride),
                  (GLsizeiptr)bytes_of(count, shape.stride), copy ? copy : items);
  free(copy);
  buffer_changed(buffer);
}

void buffer_read(const Buffer *buffer, int first, int count, void *items) {
  objects_finish_deferred();
  BufferShape shape = buffer->shape;
  void *copy = shape.stride == shape.components ? NULL : padded(shape, count, NULL);
  glGetBufferSubData(bind(buffer), (GLintptr)bytes_of(first, shape.stride),
                     (GLsizeiptr)bytes_of(count, shape.stride), copy ? copy : items);
  if (copy) copy_items(items, shape.components, copy, shape.stride, count, shape.components);
  free(copy);
}

uint32_t scalar_pack(Scalar scalar, double number) {
  if (scalar == SCALAR_INT) return (uint32_t)(int32_t)fmin(fmax(number, INT32_MIN), INT32_MAX);
  if (scalar == SCALAR_UINT) return (uint32_t)fmin(fmax(number, 0), UINT32_MAX);
  return (union {
           float real;
           uint32_t bits;
         }){(float)number}
      .bits;
}

double scalar_unpack(Scalar scalar, uint32_t bits) {
  if (scalar == SCALAR_FLOAT)
    return (union {
             uint32_t bits;
             float real;
           }){bits}
        .real;
  return scalar == SCALAR_INT ? (double)(int32_t)bits : (double)bits;
}

Buffer *buffer_as(Buffer *buffer, Scalar scalar) {
  BufferShape shape = buffer->shape;
  if (shape.scalar == scalar) return buffer;
  if (buffer->converted && buffer->converted->shape.scalar == scalar) return buffer->converted;
  size_t count = (size_t)shape.count * (size_t)shape.components;
  uint32_t *numbers = memory_new(count, sizeof *numbers);
  buffer_read(buffer, 0, shape.count, numbers);
  for (size_t i = 0; i < count; i++)
    numbers[i] = scalar_pack(scalar, scalar_unpack(shape.scalar, numbers[i]));
  shape.scalar = scalar;
  Error ignored;
  object_drop(buffer->converted);
  buffer->converted = buffer_new(shape, numbers, &ignored);
  free(numbers);
  if (buffer->converted) buffer->converted->object.is_scratch = true;
  return buffer->converted;
}

void buffer_bind_storage(Buffer *buffer, int binding) {
  object_preserve(buffer);
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, (GLuint)binding, buffer->name, 0,
                    (GLsizeiptr)bytes_of(buffer->shape.count, buffer->shape.stride));
}
