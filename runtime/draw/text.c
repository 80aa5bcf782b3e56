#include "draw/text.h"

#include "base/embedded.h"
#include "base/utf8.h"
#include "draw/atlas.h"
#include "draw/batch.h"

#include <math.h>
#include <stdlib.h>

static Typeface *faces[2];

// Walks through the text, in ems from its top left.
typedef struct {
  const Typeface *face;
  const char *next, *end;
  int glyph;
  float x, next_x, baseline;
} Pen;

static Pen pen_at_start(Font font, const char *chars, size_t length) {
  if (!faces[font])
    faces[font] = typeface_new(embedded_find(font == FONT_MONO ? "fonts/mono" : "fonts/sans")->bytes);
  return (Pen){
      .face = faces[font], .next = chars, .end = chars + length, .baseline = typeface_ascent(faces[font])};
}

static bool pen_advance(Pen *pen) {
  while (pen->next < pen->end) {
    int32_t point = utf8_next(&pen->next, pen->end);
    if (point == '\n') {
      pen->baseline += typeface_line_height(pen->face);
      pen->next_x = 0;
      pen->glyph = 0;
    } else if (point == '\t') {
      float stop = 4 * typeface_advance(pen->face, typeface_glyph(pen->face, ' '));
      pen->next_x = (floorf(pen->next_x / stop + 0.01F) + 1) * stop;
    } else if (point != '\r') {
      int glyph = typeface_glyph(pen->face, point);
      pen->x = pen->next_x + (pen->glyph ? typeface_kerning(pen->face, pen->glyph, glyph) : 0);
      pen->next_x = pen->x + typeface_advance(pen->face, glyph);
      pen->glyph = glyph;
      return true;
    }
  }
  return false;
}

// Small whole sizes are rendered exactly; the rest share steps, so that animated text does not fill the
// atlas.
static float rendered_size(float pixels) {
  if (!(pixels < ATLAS_MAX_PIXELS_PER_EM)) return ATLAS_MAX_PIXELS_PER_EM;
  if (pixels < 96 && fabsf(pixels - roundf(pixels)) < 0.01F) return fmaxf(roundf(pixels), 1);
  return exp2f(ceilf(4 * log2f(fmaxf(pixels, 1))) / 4);
}

void draw_text(Font font, const char *chars, size_t length, float x, float y, float size) {
  float density = state_pixels_per_unit(x, y), pixels_per_em = rendered_size(fabsf(size) * density);
  float unit = size / pixels_per_em;
  bool on_grid = fabsf(unit * density - 1) < 0.001F; // so each texel can land on one pixel
  if (on_grid) x = roundf(x / unit) * unit, y = roundf(y / unit) * unit;
  batch_begin_pieces();
  for (Pen pen = pen_at_start(font, chars, length); pen_advance(&pen);) {
    AtlasGlyph glyph;
    if (!atlas_glyph(pen.face, pen.glyph, pixels_per_em, &glyph)) continue;
    float left = pen.x * pixels_per_em, baseline = pen.baseline * pixels_per_em;
    if (on_grid) left = roundf(left), baseline = roundf(baseline);
    float top = (baseline + (float)glyph.box.top) * unit, height = (float)glyph.box.height * unit;
    Box box = {x + (left + (float)glyph.box.left) * unit, state_y_is_up() ? y - top - height : y + top,
               (float)glyph.box.width * unit, height};
    draw_image(glyph.texture, box, glyph.region);
  }
  batch_end_pieces();
}

void text_measure(Font font, const char *chars, size_t length, float size, float *width, float *height) {
  Pen pen = pen_at_start(font, chars, length);
  *width = 0;
  while (pen_advance(&pen)) *width = fmaxf(*width, pen.next_x * size);
  *height = (pen.baseline - typeface_ascent(pen.face) + typeface_line_height(pen.face)) * size;
}

void text_close(void) {
  atlas_close();
  for (int i = 0; i < 2; i++) {
    free(faces[i]);
    faces[i] = NULL;
  }
}
