#include "draw/text.h"

#include "base/root.h"
#include "draw/glyphs.h"
#include "formats/font/system_fonts.h"
#include "render/batch.h"

#include <math.h>

// The text in hand. Lengths are in ems.
static struct {
  FontChain fonts;
  TextLines lines;
  float line_height, height;
  GlyphRow row;
} layout;

static void lay_out(const TextBlock *text) {
  layout.fonts = (FontChain){text->face, font_typeface(NULL), system_font_for};
  break_lines(&layout.fonts, text->chars, text->length,
              text->width > 0 ? text->width / fabsf(text->size) : INFINITY, &layout.lines);
  layout.line_height = text->line_height > 0 ? text->line_height : typeface_facts(text->face)->line_height;
  layout.height = (float)layout.lines.count * layout.line_height;
}

// Below the anchor. The gap between lines is shared above and below each.
static float baseline_of(const TextLine *line) {
  const TypefaceFacts *facts = typeface_facts(layout.fonts.face);
  float below_first = (float)(line - layout.lines.items) * layout.line_height;
  float below_top = below_first + (layout.line_height + facts->ascent - facts->descent) / 2;
  switch (state.setup.text_anchor) {
  case ANCHOR_TOP: return below_top;
  case ANCHOR_MIDDLE: return below_top - layout.height / 2;
  case ANCHOR_BOTTOM: return below_top - layout.height;
  default: return below_first;
  }
}

// Fills the row, and returns where it starts.
static float shape_row(const TextLine *line) {
  static const float SHARE_TO_THE_LEFT[] = {[ALIGN_LEFT] = 0, [ALIGN_CENTER] = 0.5F, [ALIGN_RIGHT] = 1};
  shape_line(&layout.fonts, line->chars, line->length, line->direction, &layout.row);
  return -layout.row.width * SHARE_TO_THE_LEFT[state.setup.text_align];
}

void draw_text(const TextBlock *text, float x, float y) {
  lay_out(text);
  GlyphPlane plane = glyph_plane(x, y, text->size);
  batch_begin_pieces();
  ARRAY_EACH (line, layout.lines) draw_glyph_row(&plane, &layout.row, shape_row(line), baseline_of(line));
  batch_end_pieces();
}

void text_measure(const TextBlock *text, float *width, float *height) {
  lay_out(text);
  *width = 0;
  *height = layout.height * text->size;
  ARRAY_EACH (line, layout.lines) {
    shape_row(line);
    *width = fmaxf(*width, layout.row.width * text->size);
  }
}

bool text_trace(const TextBlock *text, Curves *curves, Error *error) {
  lay_out(text);
  double size = text->size;
  ARRAY_EACH (line, layout.lines) {
    double left = shape_row(line), baseline = baseline_of(line);
    ARRAY_EACH (placed, layout.row.glyphs) {
      typeface_trace(placed->face, placed->glyph, (left + placed->x) * size, (baseline + placed->y) * size,
                     size, curves);
      if (curves->steps.count > CURVES_MAX_STEPS) return error_set(error, CURVES_TOO_LONG);
    }
  }
  return true;
}

static void release(void) {
  ARRAY_FREE(layout.lines);
  ARRAY_FREE(layout.row.glyphs);
}
ROOT_STATE(layout, LIFETIME_CONTEXT, release)
