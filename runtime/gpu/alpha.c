#include "gpu/alpha.h"

#include "gpu/premultiply.h"
#include "gpu/target.h"

#include <stdint.h>
#include <string.h>

Texture *alpha_make_copy(Texture *texture, Format format, int samples) {
  Texture **copy = &texture->storage.premultiplied;
  if (*copy && (*copy)->spec.format == format && (*copy)->spec.samples == samples) return *copy;
  if (format != texture->spec.format) object_preserve(texture); // later draws can tell
  TextureSpec spec = texture->spec;
  spec.srgb &= format == spec.format;
  spec.format = format;
  spec.samples = samples;
  spec.is_canvas = true;
  spec.is_uncharged = true;
  Error ignored;
  object_drop(*copy);
  *copy = texture_new(&spec, NULL, format_layout(format), &ignored);
  if (*copy) (*copy)->density = texture->density;
  texture->storage.stale_premultiplied = texture_rect(texture);
  return *copy;
}

Alpha alpha_of(const Texture *texture) {
  objects_finish_deferred();
  return texture->storage.alpha;
}

static Texture *current_copy(Texture *texture, Format format, int samples) {
  Texture *copy = alpha_make_copy(texture, format, samples);
  Rect stale = texture->storage.stale_premultiplied;
  texture->idle_frames = 0;
  if (!copy || stale.width == 0) return copy;
  if (texture->storage.alpha == ALPHA_STRAIGHT)
    premultiply_into(copy, texture, stale);
  else
    target_copy(texture, stale, copy, stale.x, stale.y);
  copy->storage.alpha = ALPHA_PREMULTIPLIED;
  texture->storage.stale_premultiplied = (Rect){0};
  return copy;
}

// Averaging samples with those of a blank pixel premultiplies, so straight edges on one are mixed.
static Alpha combine(const Texture *texture, Alpha written) {
  Alpha held = texture->storage.alpha;
  if (written == ALPHA_BLENDED) written = held == ALPHA_OPAQUE ? ALPHA_OPAQUE : ALPHA_PREMULTIPLIED;
  if (held == ALPHA_BLANK && written == ALPHA_STRAIGHT && texture->spec.samples > 1) return ALPHA_MIXED;
  bool suits_either = written == ALPHA_BLANK || written == ALPHA_OPAQUE;
  if (held == written) return held;
  if (held != ALPHA_BLANK && held != ALPHA_OPAQUE) return suits_either ? held : ALPHA_MIXED;
  if (!suits_either) return written;
  return texture->spec.is_canvas ? ALPHA_PREMULTIPLIED : ALPHA_STRAIGHT;
}

static Alpha after_write(const Texture *texture, Alpha written, bool replaces_all) {
  if (format_layout(texture->spec.format).channels < 4 || texture->spec.shape != SHAPE_FLAT)
    return texture->storage.alpha;
  if (texture->spec.is_shown_opaque && (written == ALPHA_STRAIGHT || written == ALPHA_MIXED))
    written = ALPHA_PREMULTIPLIED;
  return replaces_all ? written : combine(texture, written);
}

static void note_write(Texture *texture) {
  object_preserve(texture);
  texture->is_painted |= !objects_recording();
}

Texture *alpha_before_write(Texture *texture, Alpha written, bool replaces_all) {
  objects_finish_deferred();
  note_write(texture);
  TextureStorage *storage = &texture->storage;
  Alpha after = after_write(texture, written, replaces_all);
  if (after == ALPHA_MIXED && storage->alpha != ALPHA_MIXED) {
    Texture *copy = current_copy(texture, texture->spec.format, texture->spec.samples);
    if (copy) target_match_depth(copy, texture);
    if (!copy) after = ALPHA_PREMULTIPLIED;
  }
  storage->alpha = after;
  return after == ALPHA_MIXED ? storage->premultiplied : NULL;
}

void alpha_before_single_write(Texture *texture, Alpha written, bool replaces_all) {
  note_write(texture);
  Alpha after = after_write(texture, written, replaces_all);
  texture->storage.alpha = after == ALPHA_MIXED ? ALPHA_PREMULTIPLIED : after;
}

Texture *alpha_premultiplied(Texture *texture, bool is_precise) {
  const TextureStorage *storage = &texture->storage;
  if (!alpha_has_straight(texture)) return texture;
  if (storage->alpha == ALPHA_MIXED) return storage->premultiplied;
  Format format = storage->premultiplied ? storage->premultiplied->spec.format : texture->spec.format;
  return current_copy(texture, is_precise && format == FORMAT_RGBA8 ? FORMAT_RGBA16 : format, 1);
}

void alpha_premultiply(Texture *texture) {
  TextureStorage *storage = &texture->storage;
  if (!alpha_has_straight(texture)) return;
  object_preserve(texture);
  Texture *copy =
      storage->alpha == ALPHA_MIXED ? storage->premultiplied : current_copy(texture, texture->spec.format, 1);
  if (copy) target_copy(copy, texture_rect(copy), texture, 0, 0);
  storage->alpha = ALPHA_PREMULTIPLIED;
}

Alpha alpha_of_pixels(const void *pixels, size_t count, PixelLayout layout) {
  static const union {
    uint8_t byte;
    uint16_t word;
    float real;
  } ONE[] = {[CHANNEL_UINT8] = {.byte = UINT8_MAX},
             [CHANNEL_UINT16] = {.word = UINT16_MAX},
             [CHANNEL_HALF] = {.word = 0x3C00},
             [CHANNEL_FLOAT] = {.real = 1}};
  if (layout.channels < 4) return ALPHA_OPAQUE;
  size_t size = layout_pixel_bytes(layout) / 4;
  const uint8_t *one = &ONE[layout.type].byte, *alphas = (const uint8_t *)pixels + 3 * size;
  for (size_t byte = 0; byte < size; byte++)
    for (size_t i = 0; i < count; i++)
      if (alphas[4 * size * i + byte] != one[byte]) return ALPHA_STRAIGHT;
  return ALPHA_OPAQUE;
}
