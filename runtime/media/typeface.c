#include "media/typeface.h"

#include "base/memory.h"

#include <stb_truetype.h>

struct Typeface {
  stbtt_fontinfo info;
  float em; // ems in a font unit
  int ascent, descent, gap;
};

Typeface *typeface_new(const void *bytes) {
  Typeface *face = memory_new(1, sizeof *face);
  stbtt_InitFont(&face->info, bytes, 0);
  face->em = stbtt_ScaleForMappingEmToPixels(&face->info, 1);
  stbtt_GetFontVMetrics(&face->info, &face->ascent, &face->descent, &face->gap);
  return face;
}

float typeface_ascent(const Typeface *face) { return face->em * (float)face->ascent; }

float typeface_line_height(const Typeface *face) {
  return face->em * (float)(face->ascent - face->descent + face->gap);
}

int typeface_glyph(const Typeface *face, int32_t code_point) {
  return stbtt_FindGlyphIndex(&face->info, code_point);
}

float typeface_advance(const Typeface *face, int glyph) {
  int advance;
  stbtt_GetGlyphHMetrics(&face->info, glyph, &advance, NULL);
  return face->em * (float)advance;
}

float typeface_kerning(const Typeface *face, int left_glyph, int right_glyph) {
  return face->em * (float)stbtt_GetGlyphKernAdvance(&face->info, left_glyph, right_glyph);
}

GlyphBox typeface_box(const Typeface *face, int glyph, float pixels_per_em) {
  int left, top, right, bottom;
  float scale = face->em * pixels_per_em;
  stbtt_GetGlyphBitmapBox(&face->info, glyph, scale, scale, &left, &top, &right, &bottom);
  return (GlyphBox){left, top, right - left, bottom - top};
}

void typeface_render(const Typeface *face, int glyph, float pixels_per_em, uint8_t *coverage, int stride) {
  GlyphBox box = typeface_box(face, glyph, pixels_per_em);
  float scale = face->em * pixels_per_em;
  stbtt_MakeGlyphBitmap(&face->info, coverage, box.width, box.height, stride, scale, scale, glyph);
}
