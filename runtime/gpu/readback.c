#include "gpu/readback.h"

#include <glad/gl.h>

void readback_start(Readback *readback, Texture *texture) {
  PixelLayout layout = format_layout(FORMAT_RGBA8);
  size_t size = (size_t)texture->spec.width * (size_t)texture->spec.height * layout_pixel_bytes(layout);
  if (!readback->buffer) glGenBuffers(1, &readback->buffer);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
  if (readback->is_mapped) glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
  if (readback->size != size) glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
  readback->is_mapped = false;
  readback->size = size;
  texture_read(texture, texture_rect(texture), NULL, layout); // the pointer is an offset into the buffer
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glFlush();
}

const uint8_t *readback_map(Readback *readback, Error *error) {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
  const uint8_t *pixels =
      glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)readback->size, GL_MAP_READ_BIT);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  readback->is_mapped = pixels != NULL;
  if (!pixels) error_set(error, "the GPU has no memory to read a frame back");
  return pixels;
}

void readback_close(Readback *readback) {
  glDeleteBuffers(1, &readback->buffer); // which also unmaps it
  *readback = (Readback){0};
}
