// Glyph outlines and metrics of a TrueType font. Lengths are in ems, with y down from the baseline.
#pragma once

#include <stdint.h>

typedef struct Typeface Typeface;

typedef struct {
  int left, top, width, height; // pixels from the pen
} GlyphBox;

// The bytes must be a whole font, and outlive the typeface. The caller frees it with free().
Typeface *typeface_new(const void *bytes);
float typeface_ascent(const Typeface *face);
float typeface_line_height(const Typeface *face);

int typeface_glyph(const Typeface *face, int32_t code_point);
float typeface_advance(const Typeface *face, int glyph);
float typeface_kerning(const Typeface *face, int left_glyph, int right_glyph);
GlyphBox typeface_box(const Typeface *face, int glyph, float pixels_per_em);
// Writes the box's coverage, top row first.
void typeface_render(const Typeface *face, int glyph, float pixels_per_em, uint8_t *coverage, int stride);
