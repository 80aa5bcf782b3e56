// One texture holding the glyphs in use, each rendered at the size it is seen at.
#pragma once

#include "draw/shapes.h"
#include "media/typeface.h"

enum { ATLAS_MAX_PIXELS_PER_EM = 512 };

typedef struct {
  Texture *texture; // the atlas owns it
  GlyphBox box;
  Region region;
} AtlasGlyph;

// False for a glyph with no ink. The result is good until the next call.
bool atlas_glyph(const Typeface *face, int glyph, float pixels_per_em, AtlasGlyph *found);
void atlas_close(void);
