#include "gpu/texture_saver.h"

#include "base/memory.h"
#include "base/mending.h"
#include "gpu/alpha.h"
#include "gpu/device.h"
#include "gpu/target.h"

#include <string.h>

// Neither texture is an object.
typedef struct {
  Texture texture;
  Texture premultiplied; // has storage only where the alpha is mixed, since it then follows from nothing else
  bool has_premultiplied;
} SavedTexture;

static bool has_storage(const Texture *texture) {
  return texture->storage.texture || texture->storage.sample_buffer;
}

static void copy_pixels(Texture *from, Texture *to, bool is_saving) {
  bool has_extra_depth = is_saving && to->storage.depth_buffer && !from->storage.depth_buffer;
  if (has_storage(to) && (!texture_specs_share_storage(&from->spec, &to->spec) || has_extra_depth))
    texture_free_storage(to);
  to->spec = from->spec;
  to->object.is_copy |= is_saving;
  if (!has_storage(to)) texture_make_storage(to, is_saving);
  if (!is_saving) texture_apply_sampling(to);
  // A view of a canvas's depth fetches that again when it is next read.
  if (to->spec.is_depth)
    to->version = 0;
  else
    target_copy_exactly(from, to);
}

static void take_pixels(Texture *from, Texture *to) {
  texture_free_storage(to);
  gpu_memory_charge(&from->storage.bytes, 0);
  to->spec = from->spec;
  to->object.is_copy = true;
  to->storage = from->storage;
  to->storage.premultiplied = NULL;
  from->storage =
      (TextureStorage){.premultiplied = from->storage.premultiplied, .alpha = from->storage.alpha};
}

// The other textures are not retained.
static void copy_facts(const Texture *from, Texture *to) {
  free(to->name);
  to->name = from->name ? string_copy(from->name) : NULL;
  to->storage.alpha = from->storage.alpha;
  to->density = from->density;
  to->window_scale = from->window_scale;
  to->has_additive_color = from->has_additive_color;
  to->is_painted = from->is_painted;
  to->is_upside_down = from->is_upside_down;
  to->uncropped = from->uncropped;
  to->depth_of = from->depth_of;
  to->stream = from->stream;
  to->streamed = from->streamed;
}

static void *save(void *object, void *spare) {
  Texture *texture = object, *premultiplied = texture->storage.premultiplied;
  SavedTexture *saved = spare ? spare : memory_new(1, sizeof *saved);
  if (object_is_dying(texture))
    take_pixels(texture, &saved->texture);
  else
    copy_pixels(texture, &saved->texture, true);
  copy_facts(texture, &saved->texture);
  saved->has_premultiplied = premultiplied != NULL;
  if (texture->storage.alpha == ALPHA_MIXED && premultiplied) {
    copy_pixels(premultiplied, &saved->premultiplied, true);
  } else {
    texture_free_storage(&saved->premultiplied);
    if (premultiplied) saved->premultiplied.spec = premultiplied->spec;
  }
  return saved;
}

static void restore(void *object, void *contents) {
  Texture *texture = object;
  SavedTexture *saved = contents;
  copy_pixels(&saved->texture, texture, false);
  OBJECT_ASSIGN(texture->uncropped, saved->texture.uncropped);
  OBJECT_ASSIGN(texture->depth_of, saved->texture.depth_of);
  OBJECT_ASSIGN(texture->stream, saved->texture.stream);
  copy_facts(&saved->texture, texture);
  if (!saved->has_premultiplied) {
    OBJECT_ASSIGN(texture->storage.premultiplied, NULL);
    return;
  }
  const TextureSpec *spec = &saved->premultiplied.spec;
  Texture *premultiplied = alpha_make_copy(texture, spec->format, spec->samples);
  if (premultiplied && has_storage(&saved->premultiplied)) {
    target_copy_exactly(&saved->premultiplied, premultiplied);
    premultiplied->storage.alpha = ALPHA_PREMULTIPLIED;
  } else if (texture->storage.alpha == ALPHA_MIXED) {
    texture->storage.alpha = ALPHA_PREMULTIPLIED;
  }
}

static void refresh(void *object) {
  Texture *texture = object;
  if (texture->depth_of) texture->depth_of->has_shown_depth = true;
}

static void discard(void *contents) {
  SavedTexture *saved = contents;
  texture_free_storage(&saved->texture);
  texture_free_storage(&saved->premultiplied);
  free(saved->texture.name);
  free(saved);
}

static size_t weigh(const void *object) {
  const Texture *texture = object;
  const TextureSpec *spec = &texture->spec;
  bool has_depth = texture->storage.depth_buffer && !spec->forgets_depth;
  size_t each = layout_pixel_bytes(format_layout(spec->format)) + (has_depth ? 4 : 0);
  size_t bytes =
      (size_t)spec->width * (size_t)spec->height * texture_layers(spec) * (size_t)spec->samples * each;
  if (spec->mipmaps) bytes += bytes / 3;
  return texture->storage.alpha == ALPHA_MIXED ? 2 * bytes : bytes;
}

static PixelLayout floats_of(const Texture *texture) {
  return (PixelLayout){format_layout(texture->spec.format).channels, CHANNEL_FLOAT};
}

static size_t floats_in_layer(const Texture *texture) {
  return (size_t)texture->spec.width * (size_t)texture->spec.height * (size_t)floats_of(texture).channels;
}

static void read_layers(Texture *texture, float *numbers) {
  for (size_t layer = texture_layers(&texture->spec); layer-- > 0;) {
    target_select_layer(texture, (int)layer);
    texture_read(texture, texture_rect(texture), numbers + layer * floats_in_layer(texture),
                 floats_of(texture));
  }
}

// Saved samples have no texture to be resolved into, so they are read through a whole canvas.
static bool read_past(void *contents, void *object, float *numbers) {
  Texture *saved = &((SavedTexture *)contents)->texture, whole = {.object.is_copy = true};
  if (!texture_specs_share_storage(&saved->spec, &((Texture *)object)->spec)) return false;
  if (saved->spec.samples > 1) copy_pixels(saved, &whole, false);
  read_layers(has_storage(&whole) ? &whole : saved, numbers);
  texture_free_storage(&whole);
  return true;
}

static void mend(void *object, const Past *past, Mending *mending) {
  Texture *texture = object;
  if (format_layout(texture->spec.format).type < CHANNEL_HALF || texture->spec.is_depth) return;
  PixelLayout layout = floats_of(texture);
  size_t count = floats_in_layer(texture) * texture_layers(&texture->spec);
  float *numbers = memory_resize(NULL, count, sizeof *numbers);
  read_layers(texture, numbers);
  Cure cure = mend_floats(numbers, count, (size_t)layout.channels, past, read_past, texture);
  if (cure) {
    alpha_before_single_write(texture, texture->storage.alpha, true);
    texture_write(texture, texture_rect(texture), numbers, layout);
    if (texture->name) mending_note(mending, cure, "%s", texture->name);
  }
  free(numbers);
}

const Saver TEXTURE_SAVER = {save, restore, discard, weigh, refresh, mend, .copies_on_gpu = true};
