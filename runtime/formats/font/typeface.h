// A TrueType or OpenType font: its metrics, and its glyphs rendered. Lengths are in ems,
// with y down from the baseline.
#pragma once

#include "base/curves.h"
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
  EmBox box; // empty for a glyph with none
  bool is_in_color;
} Ink;

// Takes over the file's bytes, even on failure. The caller frees any result with typeface_free.
Typeface *typeface_read(Blob file, const char *path, Error *error);
Typeface *typeface_embedded(const char *name);
// One of the system's, which is read only as it is needed. NULL if it cannot be used.
Typeface *typeface_open(const char *path, int index);
void typeface_free(Typeface *face);
const TypefaceFacts *typeface_facts(const Typeface *face);

// 0 for a character that it lacks.
unsigned typeface_glyph(const Typeface *face, uint32_t character);
Ink typeface_ink(Typeface *face, unsigned glyph);
// Adds that part of the glyph to zeroed coverage, top row first. At this scale, the whole glyph should be no
// more than about TYPEFACE_MAX_PIXELS_ACROSS.
void typeface_render(Typeface *face, unsigned glyph, EmBox part, int width, int height, uint8_t *coverage);
// Premultiplied RGBA that fills the ink's box, top row first, for the caller to free. May be NULL.
uint8_t *typeface_render_color(Typeface *face, unsigned glyph, int *width, int *height);
// Adds the outline, with its origin at x, y and an em of `size`.
void typeface_trace(Typeface *face, unsigned glyph, double x, double y, double size, Curves *curves);
