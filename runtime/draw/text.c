#include "draw/text.h"

#include "base/root.h"
#include "draw/atlas.h"
#include "draw/glyphs.h"
#include "render/batch.h"

#include <math.h>

static GlyphRow row;

// Fills `row`, and returns where the next line starts, or NULL after the last.
static const char *shape_line(Typeface *face, const char *next, const char *end) {
  const char *newline = memchr(next, '\n', (size_t)(end - next));
  typeface_shape(face, font_typeface(NULL), next, (size_t)((newline ? newline : end) - next), &row);
  return newline ? newline + 1 : NULL;
}

static float height_of(const Typeface *face, const char *chars, size_t length) {
  size_t lines = 1;
  for (size_t i = 0; i < length; i++) lines += chars[i] == '\n';
  return (float)lines * typeface_facts(face)->line_height;
}

// In ems below the anchor. The gap that a font leaves between lines is shared above and below each.
static float first_baseline(const Typeface *face, float height) {
  const TypefaceFacts *facts = typeface_facts(face);
  float below_top = (facts->line_height + facts->ascent - facts->descent) / 2;
  switch (state.setup.text_anchor) {
  case ANCHOR_TOP: return below_top;
  case ANCHOR_MIDDLE: return below_top - height / 2;
  case ANCHOR_BOTTOM: return below_top - height;
  default: return 0;
  }
}

void draw_text(Typeface *face, const char *chars, size_t length, float x, float y, float size) {
  static const float SHARE_TO_THE_LEFT[] = {[ALIGN_LEFT] = 0, [ALIGN_CENTER] = 0.5F, [ALIGN_RIGHT] = 1};
  float baseline = first_baseline(face, height_of(face, chars, length));
  GlyphPlane plane = glyph_plane(x, y, size);
  batch_begin_pieces();
  for (const char *next = chars; next;) {
    next = shape_line(face, next, chars + length);
    draw_glyph_row(&plane, &row, -row.width * SHARE_TO_THE_LEFT[state.setup.text_align], baseline);
    baseline += typeface_facts(face)->line_height;
  }
  batch_end_pieces();
}

void text_measure(Typeface *face, const char *chars, size_t length, float size, float *width, float *height) {
  *width = 0;
  *height = height_of(face, chars, length) * size;
  for (const char *next = chars; next;) {
    next = shape_line(face, next, chars + length);
    *width = fmaxf(*width, row.width * size);
  }
}

static void release(void) { ARRAY_FREE(row.glyphs); }
ROOT_STATE(row, LIFETIME_CONTEXT, release)
