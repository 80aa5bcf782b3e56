#include "gpu/texture.h"

#include "base/memory.h"
#include "gpu/device.h"
#include "gpu/target.h"

#include <glad/gl.h>

const char *const FILTER_NAMES[] = {"linear", "nearest", NULL};
const char *const WRAP_NAMES[] = {"clamp", "repeat", "mirror", NULL};

static void destroy(void *object) {
  Texture *texture = object;
  target_destroy(texture);
  glDeleteTextures(1, &texture->storage.texture);
  gpu_memory_charge(&texture->storage.bytes, 0);
  object_drop(texture->was);
}

const ObjectType TEXTURE_TYPE = {"texture", destroy};

static void bind(const Texture *texture, int unit) {
  glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
  glBindTexture(GL_TEXTURE_2D, texture ? texture->storage.texture : 0);
}

// The last unit, so that an edit never disturbs a draw's bindings.
static void bind_for_editing(const Texture *texture) { bind(texture, gpu_limits()->texture_units - 1); }

void texture_set_sampling(Texture *texture, Filter filter, Wrap wrap) {
  GLint magnify = filter == FILTER_NEAREST ? GL_NEAREST : GL_LINEAR;
  GLint with_mipmaps = filter == FILTER_NEAREST ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
  GLint edge = (GLint[]){GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT}[wrap];
  texture->spec.filter = filter;
  texture->spec.wrap = wrap;
  bind_for_editing(texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, magnify);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, texture->spec.mipmaps ? with_mipmaps : magnify);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, edge);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, edge);
}

static size_t storage_bytes(const TextureSpec *spec) {
  size_t plain = (size_t)spec->width * (size_t)spec->height * layout_pixel_bytes(format_layout(spec->format));
  return plain + (spec->mipmaps ? plain / 3 : 0) + (spec->samples > 1 ? plain * (size_t)spec->samples : 0);
}

static bool check_spec(const TextureSpec *spec, Error *error) {
  int limit = gpu_limits()->max_texture_size;
  if (spec->width < 1 || spec->height < 1 || spec->width > limit || spec->height > limit)
    return error_set(error, "a size of %dx%d is out of range: this driver takes 1 to %d pixels a side",
                     spec->width, spec->height, limit);
  if (spec->srgb && spec->format != FORMAT_RGBA8)
    return error_set(error, "srgb needs the format 'rgba8', not '%s'", FORMAT_NAMES[spec->format]);
  return gpu_memory_admit(storage_bytes(spec), error);
}

static void allocate(Texture *texture) {
  const TextureSpec *spec = &texture->spec;
  PixelLayout layout = format_layout(spec->format);
  glGenTextures(1, &texture->storage.texture);
  texture_set_sampling(texture, spec->filter, spec->wrap);
  glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format_gl(spec->format, spec->srgb), spec->width, spec->height, 0,
               layout_gl_channels(layout), layout_gl_type(layout), NULL);
  if (spec->is_mask)
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, (GLint[]){GL_ONE, GL_ONE, GL_ONE, GL_RED});
  if (spec->mipmaps) glGenerateMipmap(GL_TEXTURE_2D);
  gpu_memory_charge(&texture->storage.bytes, storage_bytes(spec));
}

// Making the framebuffers zeroes the texture, so a canvas gets its pixels afterwards.
static bool fill(Texture *texture, const void *pixels, PixelLayout layout, Error *error) {
  if ((!pixels || texture->spec.is_canvas) && !target_create(texture, error)) return false;
  if (pixels) texture_write(texture, texture_rect(texture), pixels, layout);
  return gpu_check(error);
}

Texture *texture_new(const TextureSpec *wanted, const void *pixels, PixelLayout layout, Error *error) {
  TextureSpec spec = *wanted;
  if (spec.samples > gpu_limits()->max_samples) spec.samples = gpu_limits()->max_samples;
  if (spec.samples < 1) spec.samples = 1;
  if (!check_spec(&spec, error)) return NULL;

  Texture *texture = object_new(&TEXTURE_TYPE, sizeof *texture);
  texture->spec = spec;
  texture->density = 1;
  texture->premultiplied = spec.is_canvas;
  allocate(texture);
  if (gpu_check(error) && fill(texture, pixels, layout, error)) return texture;
  object_drop(texture);
  return NULL;
}

void texture_swap(Texture *a, Texture *b) {
  Texture kept = *a;
  a->spec = b->spec;
  a->storage = b->storage;
  a->was = b->was;
  b->spec = kept.spec;
  b->storage = kept.storage;
  b->was = kept.was;
}

void texture_write(Texture *texture, Rect rect, const void *pixels, PixelLayout layout) {
  target_resolve(texture);
  bind_for_editing(texture);
  glTexSubImage2D(GL_TEXTURE_2D, 0, rect.x, rect.y, rect.width, rect.height, layout_gl_channels(layout),
                  layout_gl_type(layout), pixels);
  target_texture_changed(texture, rect);
}

void texture_read(Texture *texture, Rect rect, void *pixels, PixelLayout layout) {
  target_bind_for_reading(texture);
  glReadPixels(rect.x, rect.y, rect.width, rect.height, layout_gl_channels(layout), layout_gl_type(layout),
               pixels);
}

void texture_bind(Texture *texture, int unit) {
  if (texture) target_resolve(texture);
  bind(texture, unit);
  if (!texture || !texture->spec.mipmaps || !texture->storage.stale_mipmaps) return;
  glGenerateMipmap(GL_TEXTURE_2D);
  texture->storage.stale_mipmaps = false;
}
