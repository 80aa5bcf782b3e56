// One texture holding the glyphs in use, or parts of them, each rendered at the size it is seen at.
#pragma once

#include "draw/shapes.h"
#include "formats/font/typeface.h"

// Each tile is surrounded by ATLAS_MARGIN more texels of its glyph.
enum { ATLAS_MAX_TILE = 256, ATLAS_MARGIN = 3 };

// It has no padding, so that its bytes can be hashed.
typedef struct {
  unsigned glyph;
  EmBox part;
  int texels[2]; // from 1 to ATLAS_MAX_TILE
} Tile;

// Returns the atlas's own texture, or NULL if there is nothing to draw. `region` is good until the next call.
Texture *atlas_find(Typeface *face, const Tile *tile, Region *region);
// A colour glyph has a texture to itself, with mipmaps and its top at v = 0. May be NULL.
Texture *atlas_find_color(Typeface *face, unsigned glyph);
