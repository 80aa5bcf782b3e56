#include "draw/atlas.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/root.h"
#include "render/batch.h"

enum { SIDE = 2048, SLOTS = 16384, COLOR_GLYPHS = 512 };

typedef struct {
  uint64_t key; // 0 for a free slot
  Rect room;    // empty for a tile with no ink
} Slot;

// Glyphs fill shelves. When there is no room left, the atlas starts again.
static struct {
  Texture *texture;
  Slot *slots;
  int used, x, y, shelf_height;
  ARRAY(Texture *) colored;
  Map colored_by_key;
} atlas;

static void start_again(void) {
  batch_flush();
  memset(atlas.slots, 0, SLOTS * sizeof *atlas.slots);
  atlas.used = atlas.x = atlas.y = atlas.shelf_height = 0;
}

static Rect find_room(int width, int height) {
  if (atlas.x + width > SIDE) {
    atlas.y += atlas.shelf_height;
    atlas.x = atlas.shelf_height = 0;
  }
  if (atlas.y + height > SIDE) start_again();
  Rect room = {atlas.x, atlas.y, width, height};
  atlas.x += width;
  if (height > atlas.shelf_height) atlas.shelf_height = height;
  return room;
}

static Rect render(Typeface *face, const Tile *tile) {
  EmBox part = tile->part;
  for (int axis = 0; axis < 2; axis++) {
    float margin = ATLAS_MARGIN * (part.most[axis] - part.least[axis]) / (float)tile->texels[axis];
    part.least[axis] -= margin;
    part.most[axis] += margin;
  }
  int width = tile->texels[0] + 2 * ATLAS_MARGIN, height = tile->texels[1] + 2 * ATLAS_MARGIN;
  uint8_t *coverage = memory_new((size_t)width, (size_t)height);
  typeface_render(face, tile->glyph, part, width, height, coverage);
  Rect room = {0};
  if (coverage[0] || memcmp(coverage, coverage + 1, (size_t)width * (size_t)height - 1) != 0) {
    room = find_room(width, height);
    texture_write(atlas.texture, room, coverage, format_layout(FORMAT_R8));
  }
  free(coverage);
  return room;
}

static Slot *slot_for(uint64_t key) {
  size_t index = (key >> 1) % SLOTS;
  while (atlas.slots[index].key && atlas.slots[index].key != key) index = (index + 1) % SLOTS;
  return &atlas.slots[index];
}

static bool open_atlas(void) {
  Error ignored;
  TextureSpec spec = {.width = SIDE, .height = SIDE, .format = FORMAT_R8, .is_mask = true, .is_cache = true};
  atlas.texture =
      texture_named(texture_new(&spec, NULL, format_layout(FORMAT_R8), &ignored), "glyphs of text");
  if (atlas.texture) atlas.slots = memory_new(SLOTS, sizeof *atlas.slots);
  return atlas.texture != NULL;
}

Texture *atlas_find(Typeface *face, const Tile *tile, Region *region) {
  if (!atlas.texture && !open_atlas()) return NULL;
  uint64_t key = hash_bytes(typeface_facts(face)->serial, tile, sizeof *tile) | 1;
  if (!slot_for(key)->key) {
    if (atlas.used >= SLOTS / 2) start_again();
    Rect rendered = render(face, tile);
    *slot_for(key) = (Slot){key, rendered};
    atlas.used++;
  }
  Rect room = slot_for(key)->room;
  *region = (Region){(float)(room.x + ATLAS_MARGIN) / SIDE, (float)(room.y + ATLAS_MARGIN) / SIDE,
                     (float)(room.x + room.width - ATLAS_MARGIN) / SIDE,
                     (float)(room.y + room.height - ATLAS_MARGIN) / SIDE};
  return room.width ? atlas.texture : NULL;
}

static void forget_colored(void) {
  ARRAY_EACH (texture, atlas.colored) object_drop(*texture);
  ARRAY_FREE(atlas.colored);
  map_free(&atlas.colored_by_key);
  atlas.colored_by_key = (Map){0};
}

static Texture *render_color(Typeface *face, unsigned glyph) {
  TextureSpec spec = {.mipmaps = true, .is_cache = true, .is_uncharged = true};
  uint8_t *pixels = typeface_render_color(face, glyph, &spec.width, &spec.height);
  Error ignored;
  Texture *texture = pixels ? texture_new(&spec, pixels, format_layout(spec.format), &ignored) : NULL;
  free(pixels);
  if (!texture) return NULL;
  texture->storage.alpha = ALPHA_PREMULTIPLIED;
  texture->object.content_hash = glyph;
  return texture;
}

Texture *atlas_find_color(Typeface *face, unsigned glyph) {
  uint64_t key = typeface_facts(face)->serial << 32 | glyph;
  if (map_get(&atlas.colored_by_key, key) < 0) {
    if (atlas.colored.count == COLOR_GLYPHS) forget_colored();
    *map_slot(&atlas.colored_by_key, key) = (int)atlas.colored.count;
    ARRAY_PUSH(atlas.colored, render_color(face, glyph));
  }
  return atlas.colored.items[map_get(&atlas.colored_by_key, key)];
}

static void release(void) {
  forget_colored();
  object_drop(atlas.texture);
  free(atlas.slots);
}
ROOT_STATE(atlas, LIFETIME_CONTEXT, release)
