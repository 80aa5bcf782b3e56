// Drawing glyphs sharply under any transform. Level text of a whole size is laid on the pixels. Otherwise
// each glyph is rendered as finely as it is seen, and a large one in tiles, of which only those in view are
// made.
#pragma once

#include "formats/font/shaping.h"

// Where text lies. A place on it is in ems, with y down.
typedef struct {
  float origin[2], em[2];    // in model space
  double clip[3][4];         // in clip space: an em across, an em down, and the origin
  double half_viewport[2];   // pixels
  float grid_pixels_per_em;  // 0 unless the text can be laid on the pixels
  bool follows_the_matrices; // a vertex shader may put it anywhere
} GlyphPlane;

// It is good until the state changes.
GlyphPlane glyph_plane(float x, float y, float size);
void draw_glyph_row(const GlyphPlane *plane, const GlyphRow *row, float left, float baseline);
