// Choosing and placing the glyphs of a line of text, and breaking text into lines. Lengths are in ems.
#pragma once

#include "formats/font/text_runs.h"
#include "formats/font/typeface.h"

enum { SPACES_IN_TAB = 4 };

// Where a character is looked for, in order. The last two may be NULL.
typedef struct {
  Typeface *face, *built_in;
  Typeface *(*system)(uint32_t character, bool in_color);
} FontChain;

typedef struct {
  Typeface *face;
  unsigned glyph; // 0 for a character that no font has
  unsigned start; // of its cluster, in bytes
  float x, y, advance;
} PlacedGlyph;

typedef struct {
  ARRAY(PlacedGlyph) glyphs;
  float width;
  Direction direction;
} GlyphRow;

// Fills the row with one line of UTF-8 text, in its directions, with tab stops and the font's kerning,
// ligatures and accents.
void shape_line(const FontChain *fonts, const char *chars, size_t length, Direction direction, GlyphRow *row);

typedef struct {
  const char *chars;
  size_t length;
  Direction direction; // its paragraph's
} TextLine;

typedef ARRAY(TextLine) TextLines;

// Replaces `lines`. They break at each newline, and by Unicode's rules so as to fit `width`, which may be
// infinite. A word that is too long by itself breaks anywhere.
void break_lines(const FontChain *fonts, const char *chars, size_t length, float width, TextLines *lines);
