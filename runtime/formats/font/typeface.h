// A TrueType or OpenType font: its metrics, and its glyphs chosen, placed and rendered. Lengths are in ems,
// with y down from the baseline.
#pragma once

#include "base/array.h"
#include "os/file.h"

#include <stdint.h>

enum { TYPEFACE_MAX_FILE_BYTES = 1 << 28, TYPEFACE_MAX_PIXELS_ACROSS = 1 << 16 };

typedef struct Typeface Typeface;

typedef struct {
  uint64_t serial; // no two typefaces ever share one
  float ascent, descent, line_height, space;
} TypefaceFacts;

typedef struct {
  float least[2], most[2];
} EmBox;

typedef struct {
  Typeface *face;
  unsigned glyph; // 0 for a character that no font has
  float x, y;
} PlacedGlyph;

typedef struct {
  ARRAY(PlacedGlyph) glyphs;
  float width;
} GlyphRow;

// Takes over the file's bytes, even on failure. The caller frees either result with typeface_free.
Typeface *typeface_read(Blob file, const char *path, Error *error);
Typeface *typeface_embedded(const char *name);
void typeface_free(Typeface *face);
const TypefaceFacts *typeface_facts(const Typeface *face);

// Fills the row with one line of UTF-8 text, in its directions, with tab stops and the font's kerning,
// ligatures and accents. What the font lacks comes from `fallback`, which may be NULL.
void typeface_shape(Typeface *face, Typeface *fallback, const char *chars, size_t length, GlyphRow *row);
// Empty for a glyph with no ink.
EmBox typeface_ink(Typeface *face, unsigned glyph);
// Adds that part of the glyph to zeroed coverage, top row first. At this scale, the whole glyph should be no
// more than about TYPEFACE_MAX_PIXELS_ACROSS.
void typeface_render(Typeface *face, unsigned glyph, EmBox part, int width, int height, uint8_t *coverage);
