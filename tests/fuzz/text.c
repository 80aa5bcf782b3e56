// Fuzzes the layout of a line of text. Its runs must cover it, and each must be drawn once.
#include "formats/font/text_runs.h"
#include "formats/font/typeface.h"

#include <math.h>

static void require(bool condition) {
  if (!condition) abort();
}

static void check_runs(const char *chars, size_t size) {
  TextRuns line = {0};
  text_runs_find(&line, chars, size);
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
  typeface_shape(mono, sans, (const char *)bytes, size, &row);
  require(isfinite(row.width));
  ARRAY_FREE(row.glyphs);
  return 0;
}
