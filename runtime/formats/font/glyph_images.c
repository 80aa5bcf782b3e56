// What a glyph looks like: its coverage, its colours or its outline.
#include "formats/font/typeface_private.h"

#include <freetype/ftoutln.h>
#include <math.h>

enum { LAYERED_PIXELS_PER_EM = 256 };

// A colour glyph is a picture, or layers of outlines. Returns its pixels in an em, or 0 for any other glyph.
static float load_in_color(Typeface *face, unsigned glyph) {
  FT_Face font = face->outlines;
  if (!FT_HAS_COLOR(font)) return 0;
  int largest = 0;
  for (int i = 0; i < font->num_fixed_sizes; i++)
    if (font->available_sizes[i].y_ppem > font->available_sizes[largest].y_ppem) largest = i;
  bool failed = FT_HAS_FIXED_SIZES(font) ? FT_Select_Size(font, largest)
                                         : FT_Set_Pixel_Sizes(font, 0, LAYERED_PIXELS_PER_EM);
  if (failed || FT_Load_Glyph(font, glyph, FT_LOAD_COLOR | FT_LOAD_RENDER | FT_LOAD_NO_HINTING)) return 0;
  return font->glyph->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA ? (float)font->size->metrics.y_ppem : 0;
}

static Ink find_ink(Typeface *face, unsigned glyph) {
  float pixels = load_in_color(face, glyph), em = face->em;
  if (pixels > 0) {
    FT_GlyphSlot slot = face->outlines->glyph;
    float left = (float)slot->bitmap_left / pixels, top = (float)-slot->bitmap_top / pixels;
    return (Ink){
        {{left, top}, {left + (float)slot->bitmap.width / pixels, top + (float)slot->bitmap.rows / pixels}},
        true};
  }
  FT_BBox box = {0};
  const FT_Outline *outline = typeface_load_outline(face, glyph);
  if (outline) FT_Outline_Get_CBox(outline, &box);
  return (Ink){{{em * box.xMin, -em * box.yMax}, {em * box.xMax, -em * box.yMin}}, false};
}

Ink typeface_ink(Typeface *face, unsigned glyph) {
  if (glyph >= (unsigned)face->outlines->num_glyphs) return (Ink){0};
  if (!face->inks[glyph].is_known) face->inks[glyph] = (KnownInk){find_ink(face, glyph), true};
  return face->inks[glyph].ink;
}

void typeface_render(Typeface *face, unsigned glyph, EmBox part, int width, int height, uint8_t *coverage) {
  enum { STEPS_IN_PIXEL = 64 };
  FT_Outline *outline = typeface_load_outline(face, glyph);
  if (!outline) return;
  double across = STEPS_IN_PIXEL * width / ((double)part.most[0] - part.least[0]);
  double up = STEPS_IN_PIXEL * height / ((double)part.most[1] - part.least[1]);
  for (int i = 0; i < outline->n_points; i++) {
    FT_Vector *point = &outline->points[i];
    *point = (FT_Vector){lround(((double)point->x * face->em - part.least[0]) * across),
                         lround(((double)point->y * face->em + part.most[1]) * up)};
  }
  FT_Bitmap bitmap = {.rows = (unsigned)height,
                      .width = (unsigned)width,
                      .pitch = width,
                      .buffer = coverage,
                      .num_grays = 256,
                      .pixel_mode = FT_PIXEL_MODE_GRAY};
  FT_Outline_Get_Bitmap(face->library, outline, &bitmap);
}

uint8_t *typeface_render_color(Typeface *face, unsigned glyph, int *width, int *height) {
  if (!(load_in_color(face, glyph) > 0)) return NULL;
  const FT_Bitmap *bitmap = &face->outlines->glyph->bitmap;
  *width = (int)bitmap->width;
  *height = (int)bitmap->rows;
  uint8_t *pixels = memory_new((size_t)bitmap->width * bitmap->rows, 4), *pixel = pixels;
  for (ptrdiff_t y = 0; y < *height; y++) {
    for (ptrdiff_t x = 0; x < *width; x++, pixel += 4) {
      const uint8_t *bgra = bitmap->buffer + y * bitmap->pitch + 4 * x;
      memcpy(pixel, (uint8_t[]){bgra[2], bgra[1], bgra[0], bgra[3]}, 4);
    }
  }
  return pixels;
}

typedef struct {
  Curves *curves;
  double x, y, scale;
  double points[3][2];
} Tracer;

static const double *placed(Tracer *tracer, int slot, const FT_Vector *point) {
  tracer->points[slot][0] = tracer->x + (double)point->x * tracer->scale;
  tracer->points[slot][1] = tracer->y - (double)point->y * tracer->scale;
  return tracer->points[slot];
}

static int trace_move(const FT_Vector *to, void *context) {
  Tracer *tracer = context;
  curves_close(tracer->curves);
  curves_move(tracer->curves, placed(tracer, 0, to));
  return 0;
}

static int trace_line(const FT_Vector *to, void *tracer) {
  curves_line(((Tracer *)tracer)->curves, placed(tracer, 0, to));
  return 0;
}

static int trace_conic(const FT_Vector *control, const FT_Vector *to, void *tracer) {
  curves_quadratic(((Tracer *)tracer)->curves, placed(tracer, 0, control), placed(tracer, 1, to));
  return 0;
}

static int trace_cubic(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *tracer) {
  curves_cubic(((Tracer *)tracer)->curves, placed(tracer, 0, first), placed(tracer, 1, second),
               placed(tracer, 2, to));
  return 0;
}

// The two kinds of font wind opposite ways, and would cancel where their glyphs overlap. The shift keeps the
// points that FreeType puts midway between two others.
void typeface_trace(Typeface *face, unsigned glyph, double x, double y, double size, Curves *curves) {
  enum { SHIFT = 1 };
  static const FT_Outline_Funcs FUNCTIONS = {trace_move, trace_line, trace_conic, trace_cubic, SHIFT, 0};
  FT_Outline *outline = typeface_load_outline(face, glyph);
  if (!outline) return;
  if (FT_Outline_Get_Orientation(outline) == FT_ORIENTATION_POSTSCRIPT) FT_Outline_Reverse(outline);
  FT_Outline_Decompose(outline, &FUNCTIONS, &(Tracer){curves, x, y, size * face->em / (1 << SHIFT), {{0}}});
  curves_close(curves);
}
