// Wrapping, at the places that libunistring allows.
#include "formats/font/shaping.h"

#include <math.h>
#include <unilbrk.h>

// One paragraph, byte by byte.
typedef struct {
  const char *chars;
  size_t length;
  char *breaks;    // what may come before each
  float *advances; // a cluster's is at its first byte, and the rest have NaN
  float tab_stop;
} Paragraph;

static bool is_blank(char character) { return character == ' ' || character == '\t' || character == '\r'; }

// Where the line that starts here ends. Blanks hang past the edge.
static size_t end_of_line(const Paragraph *paragraph, size_t start, float width) {
  size_t last_break = start;
  double filled = 0;
  for (size_t i = start; i < paragraph->length; i++) {
    if (paragraph->chars[i] == '\t')
      filled = (floor(filled / paragraph->tab_stop + 0.01) + 1) * paragraph->tab_stop;
    if (isnan(paragraph->advances[i])) continue;
    if (i > start && paragraph->breaks[i] == UC_BREAK_POSSIBLE) last_break = i;
    filled += paragraph->advances[i];
    if (i > start && filled > width * 1.00001 && !is_blank(paragraph->chars[i]))
      return last_break > start ? last_break : i;
  }
  return paragraph->length;
}

static void wrap(const FontChain *fonts, const char *chars, size_t length, float width, TextLines *lines) {
  GlyphRow row = {0};
  shape_line(fonts, chars, length, DIRECTION_OF_TEXT, &row);
  Paragraph paragraph = {chars, length, memory_new(length, 1), memory_new(length, sizeof(float)),
                         SPACES_IN_TAB * typeface_facts(fonts->face)->space};
  u8_possible_linebreaks((const uint8_t *)chars, length, "UTF-8", paragraph.breaks);
  for (size_t i = 0; i < length; i++) paragraph.advances[i] = NAN;
  ARRAY_EACH (glyph, row.glyphs) paragraph.advances[glyph->start] = 0;
  ARRAY_EACH (glyph, row.glyphs) paragraph.advances[glyph->start] += glyph->advance;
  for (size_t start = 0, end; start < length; start = end) {
    size_t shown = end = end_of_line(&paragraph, start, width);
    while (shown > start && is_blank(chars[shown - 1])) shown--;
    ARRAY_PUSH(*lines, (TextLine){chars + start, shown - start, row.direction});
  }
  free(paragraph.breaks);
  free(paragraph.advances);
  ARRAY_FREE(row.glyphs);
}

void break_lines(const FontChain *fonts, const char *chars, size_t length, float width, TextLines *lines) {
  lines->count = 0;
  for (const char *end = chars + length, *newline;; chars = newline + 1) {
    newline = memchr(chars, '\n', (size_t)(end - chars));
    size_t bytes = (size_t)((newline ? newline : end) - chars);
    if (bytes > 0 && isfinite(width))
      wrap(fonts, chars, bytes, width, lines);
    else
      ARRAY_PUSH(*lines, (TextLine){chars, bytes, DIRECTION_OF_TEXT});
    if (!newline) break;
  }
}
