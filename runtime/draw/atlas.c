#include "draw/atlas.h"

#include "base/hash.h"
#include "base/memory.h"
#include "draw/batch.h"

enum { SIDE = 2048, SLOTS = 4096, MARGIN = 1 };

typedef struct {
  uint64_t key; // 0 for a free slot
  AtlasGlyph glyph;
} Slot;

// Glyphs fill shelves. When there is no room left, the atlas starts again.
static struct {
  Texture *texture;
  Slot *slots;
  int used, x, y, shelf_height;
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
  if (atlas.y + height > SIDE || atlas.used >= SLOTS / 2) start_again();
  Rect room = {atlas.x, atlas.y, width, height};
  atlas.x += width;
  if (height > atlas.shelf_height) atlas.shelf_height = height;
  return room;
}

static AtlasGlyph render(const Typeface *face, int glyph, float pixels_per_em, GlyphBox ink) {
  GlyphBox box = {ink.left - MARGIN, ink.top - MARGIN, ink.width + 2 * MARGIN, ink.height + 2 * MARGIN};
  Rect room = find_room(box.width, box.height);
  uint8_t *coverage = memory_new((size_t)box.width, (size_t)box.height);
  typeface_render(face, glyph, pixels_per_em, coverage + (size_t)(MARGIN * box.width + MARGIN), box.width);
  texture_write(atlas.texture, room, coverage, format_layout(FORMAT_R8));
  free(coverage);
  Region region = {(float)room.x / SIDE, (float)room.y / SIDE, (float)(room.x + room.width) / SIDE,
                   (float)(room.y + room.height) / SIDE};
  return (AtlasGlyph){atlas.texture, box, region};
}

static Slot *slot_for(uint64_t key) {
  size_t index = (key >> 1) % SLOTS;
  while (atlas.slots[index].key && atlas.slots[index].key != key) index = (index + 1) % SLOTS;
  return &atlas.slots[index];
}

static bool open_atlas(void) {
  Error ignored;
  TextureSpec spec = {.width = SIDE, .height = SIDE, .format = FORMAT_R8, .is_mask = true};
  atlas.texture = texture_new(&spec, NULL, format_layout(FORMAT_R8), &ignored);
  if (atlas.texture) atlas.slots = memory_new(SLOTS, sizeof *atlas.slots);
  return atlas.texture != NULL;
}

bool atlas_glyph(const Typeface *face, int glyph, float pixels_per_em, AtlasGlyph *found) {
  if (!atlas.texture && !open_atlas()) return false;
  uint64_t key = hash_bytes((uintptr_t)face, (float[]){(float)glyph, pixels_per_em}, 2 * sizeof(float)) | 1;
  if (!slot_for(key)->key) {
    GlyphBox ink = typeface_box(face, glyph, pixels_per_em);
    if (ink.width < 1 || ink.height < 1 || ink.width > SIDE - 2 * MARGIN || ink.height > SIDE - 2 * MARGIN)
      return false;
    AtlasGlyph rendered = render(face, glyph, pixels_per_em, ink);
    *slot_for(key) = (Slot){key, rendered};
    atlas.used++;
  }
  *found = slot_for(key)->glyph;
  return true;
}

void atlas_close(void) {
  object_drop(atlas.texture);
  free(atlas.slots);
  memset(&atlas, 0, sizeof atlas);
}
