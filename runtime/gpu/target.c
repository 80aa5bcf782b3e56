#include "gpu/target.h"

#include "gpu/device.h"
#include "gpu/pipeline.h"

#include <glad/gl.h>

static GLuint drawing_into;

static void bind_draw(GLuint framebuffer) {
  if (framebuffer != drawing_into) glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  drawing_into = framebuffer;
}

static void attach_face(const Texture *texture, int face) {
  GLenum kind =
      texture->spec.shape == SHAPE_CUBE ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face : GL_TEXTURE_2D;
  glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, kind, texture->storage.texture, 0);
}

static GLuint texture_framebuffer(Texture *texture) {
  TextureStorage *storage = &texture->storage;
  if (storage->framebuffer) return storage->framebuffer;
  glGenFramebuffers(1, &storage->framebuffer);
  bind_draw(storage->framebuffer);
  attach_face(texture, 0);
  return storage->framebuffer;
}

void target_select_face(Texture *cube, int face) {
  bind_draw(texture_framebuffer(cube));
  attach_face(cube, face);
}

static GLuint drawing_framebuffer(Texture *canvas) {
  return canvas->storage.sample_framebuffer ? canvas->storage.sample_framebuffer
                                            : texture_framebuffer(canvas);
}

static GLuint attach_renderbuffer(const TextureSpec *spec, GLenum attachment, GLenum format) {
  GLuint buffer;
  glGenRenderbuffers(1, &buffer);
  glBindRenderbuffer(GL_RENDERBUFFER, buffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, spec->samples > 1 ? spec->samples : 0, format,
                                   spec->width, spec->height);
  glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  return buffer;
}

bool target_create(Texture *texture, Error *error) {
  const TextureSpec *spec = &texture->spec;
  TextureStorage *storage = &texture->storage;
  if (spec->samples > 1) {
    glGenFramebuffers(1, &storage->sample_framebuffer);
    bind_draw(storage->sample_framebuffer);
    storage->sample_buffer =
        attach_renderbuffer(spec, GL_COLOR_ATTACHMENT0, format_gl(spec->format, spec->srgb));
  }
  bind_draw(drawing_framebuffer(texture));
  if (!gpu_check(error)) return false;
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    return error_set(error, "this driver cannot draw into '%s' with %d samples", FORMAT_NAMES[spec->format],
                     spec->samples);
  for (int face = spec->shape == SHAPE_CUBE ? 5 : 0; face >= 0; face--) {
    if (spec->shape == SHAPE_CUBE) target_select_face(texture, face);
    target_clear(texture, (float[4]){0}, NULL);
  }
  return true;
}

void target_destroy(Texture *texture) {
  TextureStorage *storage = &texture->storage;
  if (drawing_into == storage->framebuffer || drawing_into == storage->sample_framebuffer) bind_draw(0);
  glDeleteFramebuffers(2, (GLuint[]){storage->framebuffer, storage->sample_framebuffer});
  glDeleteRenderbuffers(2, (GLuint[]){storage->sample_buffer, storage->depth_buffer});
}

static void add_depth(Texture *canvas) {
  const TextureSpec *spec = &canvas->spec;
  TextureStorage *storage = &canvas->storage;
  storage->depth_buffer = attach_renderbuffer(spec, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
  size_t samples = (size_t)spec->width * (size_t)spec->height * (size_t)spec->samples;
  gpu_memory_charge(&storage->bytes, storage->bytes + 4 * samples);
  target_clear(canvas, NULL, NULL);
}

void target_bind_for_drawing(Texture *canvas, bool needs_depth) {
  bind_draw(drawing_framebuffer(canvas));
  if (needs_depth && !canvas->storage.depth_buffer && !canvas->spec.refuses_depth) add_depth(canvas);
  canvas->storage.unresolved = canvas->spec.samples > 1;
  canvas->storage.stale_mipmaps = true;
}

static void blit(GLuint from, Rect source, GLuint to, Rect destination) {
  pipeline_prepare_transfer(NULL, false);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  bind_draw(to);
  glBlitFramebuffer(source.x, source.y, source.x + source.width, source.y + source.height, destination.x,
                    destination.y, destination.x + destination.width, destination.y + destination.height,
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void target_resolve(Texture *texture) {
  if (!texture->storage.unresolved) return;
  Rect whole = texture_rect(texture);
  blit(texture->storage.sample_framebuffer, whole, texture_framebuffer(texture), whole);
  texture->storage.unresolved = false;
}

void target_bind_for_reading(Texture *texture) {
  target_resolve(texture);
  pipeline_prepare_transfer(NULL, false);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, texture_framebuffer(texture));
}

void target_texture_changed(Texture *texture, Rect rect) {
  texture->storage.stale_mipmaps = true;
  if (texture->spec.samples > 1)
    blit(texture_framebuffer(texture), rect, texture->storage.sample_framebuffer, rect);
}

void target_clear(Texture *canvas, const float color[4], const Rect *scissor) {
  target_bind_for_drawing(canvas, false);
  pipeline_prepare_transfer(scissor, canvas->spec.srgb);
  if (color) glClearBufferfv(GL_COLOR, 0, color);
  if (canvas->storage.depth_buffer) glClearBufferfv(GL_DEPTH, 0, (GLfloat[]){1});
}

// Shrinks one axis of a copy to what both ends hold.
static void clip_span(int *from, int *to, int *length, int from_size, int to_size) {
  int skip = *from < *to ? -*from : -*to;
  if (skip > 0) *from += skip, *to += skip, *length -= skip;
  if (*length > from_size - *from) *length = from_size - *from;
  if (*length > to_size - *to) *length = to_size - *to;
}

void target_copy(Texture *from, Rect area, Texture *to, int x, int y) {
  clip_span(&area.x, &x, &area.width, from->spec.width, to->spec.width);
  clip_span(&area.y, &y, &area.height, from->spec.height, to->spec.height);
  if (area.width <= 0 || area.height <= 0) return;
  Rect destination = {x, y, area.width, area.height};
  target_resolve(to);
  bool resolves_on_the_way = from->storage.unresolved && from->spec.format == to->spec.format &&
                             from->spec.srgb == to->spec.srgb && area.x == x && area.y == y;
  if (!resolves_on_the_way) target_resolve(from);
  GLuint source = resolves_on_the_way ? from->storage.sample_framebuffer : texture_framebuffer(from);
  blit(source, area, texture_framebuffer(to), destination);
  target_texture_changed(to, destination);
}

Texture *target_snapshot(Texture *canvas) {
  if (canvas->spec.samples > 1) return canvas; // draws reach its samples, not its texture
  if (!canvas->was) {
    Error ignored;
    canvas->was = texture_new(&canvas->spec, NULL, format_layout(canvas->spec.format), &ignored);
    if (!canvas->was) return NULL;
  }
  texture_set_sampling(canvas->was, canvas->spec.filter, canvas->spec.wrap);
  target_copy(canvas, texture_rect(canvas), canvas->was, 0, 0);
  return canvas->was;
}

void target_present(Texture *texture, int width, int height) {
  target_resolve(texture);
  blit(texture_framebuffer(texture), texture_rect(texture), 0, (Rect){0, 0, width, height});
}
