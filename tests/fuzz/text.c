// Fuzzes the layout of a line of text. Its runs must cover it, and each must be drawn once.
#include "formats/font/shaping.h"

#include <math.h>

static void require(bool condition) {
  if (!condition) abort();
}

static void check_runs(const char *chars, size_t size) {
  TextRuns line = {0};
  text_runs_find(&line, chars, size, DIRECTION_OF_TEXT);
  size_t covered = 0, count = line.runs.count;
  const int *order = text_runs_order(&line, 0, count);
  for (size_t i = 0; i < count; i++) {
    const TextRun *run = &line.runs.items[order[i]];
    require(run->start < run->end && run->start == (order[i] ? run[-1].end : 0));
    covered += run->end - run->start;
  }
  require(covered == size);
  text_runs_free(&line);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static Typeface *mono, *sans;
  if (!mono) mono = typeface_embedded("fonts/mono");
  if (!sans) sans = typeface_embedded("fonts/sans");
  check_runs((const char *)bytes, size);
  GlyphRow row = {0};
  FontChain fonts = {mono, sans, NULL};
  TextLines lines = {0};
  break_lines(&fonts, (const char *)bytes, size, 7, &lines);
  const char *end = (const char *)bytes;
  ARRAY_EACH (line, lines) {
    require(line->chars >= end);
    end = line->chars + line->length;
  }
  require(lines.count > 0 && end <= (const char *)bytes + size);
  ARRAY_FREE(lines);
  shape_line(&fonts, (const char *)bytes, size, DIRECTION_OF_TEXT, &row);
  require(isfinite(row.width));
  ARRAY_FREE(row.glyphs);
  return 0;
}
