#include "formats/font/typeface.h"

#include "base/embedded.h"
#include "formats/font/typeface_private.h"

// Trying every glyph of a Chinese font would take a second. A damaged one past these draws nothing.
enum { GLYPHS_TRIED = 4096 };

FT_Outline *typeface_load_outline(Typeface *face, unsigned glyph) {
  if (FT_Load_Glyph(face->outlines, glyph, FT_LOAD_NO_SCALE)) return NULL;
  return face->outlines->glyph->format == FT_GLYPH_FORMAT_OUTLINE ? &face->outlines->glyph->outline : NULL;
}

static void read_facts(Typeface *face) {
  static uint64_t serial;
  FT_Face font = face->outlines;
  float em = face->em = 1 / (float)hb_face_get_upem(hb_font_get_face(face->shaper));
  hb_font_extents_t extents = {.ascender = font->ascender,
                               .descender = font->descender,
                               .line_gap = font->height - font->ascender + font->descender};
  if (!FT_IS_SCALABLE(font)) hb_font_get_h_extents(face->shaper, &extents);
  face->facts = (TypefaceFacts){++serial, em * (float)extents.ascender, -em * (float)extents.descender,
                                em * (float)(extents.ascender - extents.descender + extents.line_gap), 0.25F};
  hb_codepoint_t space;
  if (hb_font_get_nominal_glyph(face->shaper, ' ', &space) &&
      hb_font_get_glyph_h_advance(face->shaper, space) > 0)
    face->facts.space = em * (float)hb_font_get_glyph_h_advance(face->shaper, space);
}

// Returns what is wrong, or NULL.
static const char *open_font(Typeface *face, const FT_Open_Args *source, int index) {
  FT_Error failure = FT_Init_FreeType(&face->library);
  if (!failure) failure = FT_Open_Face(face->library, source, index, &face->outlines);
  if (failure || !FT_IS_SFNT(face->outlines))
    return "this is not a TrueType or OpenType font, or it is damaged";
  bool has_pictures = FT_HAS_COLOR(face->outlines) && FT_HAS_FIXED_SIZES(face->outlines);
  if (!has_pictures && (!FT_IS_SCALABLE(face->outlines) || face->outlines->units_per_EM == 0))
    return "this font has no outlines: it is a bitmap font, or it is damaged";
  hb_face_t *tables = hb_ft_face_create(face->outlines, NULL);
  face->shaper = hb_font_create(tables);
  hb_face_destroy(tables);
  face->buffer = hb_buffer_create();
  face->inks = memory_new((size_t)face->outlines->num_glyphs + 1, sizeof *face->inks);
  read_facts(face);
  return NULL;
}

static const char *open_bytes(Typeface *face, const char *bytes, size_t size) {
  return open_font(face,
                   &(FT_Open_Args){.flags = FT_OPEN_MEMORY,
                                   .memory_base = (const FT_Byte *)bytes,
                                   .memory_size = (FT_Long)size},
                   0);
}

static uint64_t number_at(Blob file, uint64_t offset) {
  uint64_t number = 0;
  for (uint64_t i = offset; i < offset + 4; i++)
    number = number << 8 | (i < file.size ? (uint8_t)file.bytes[i] : 0);
  return number;
}

// FreeType passes over a table that runs off the end of the file, and would give a font with no kerning.
static bool is_cut_short(Blob file) {
  uint64_t start = number_at(file, 0) == HB_TAG('t', 't', 'c', 'f') ? number_at(file, 12) : 0;
  uint64_t kind = number_at(file, start), tables = number_at(file, start + 4) >> 16;
  if (kind != 0x10000 && kind != HB_TAG('O', 'T', 'T', 'O') && kind != HB_TAG('t', 'r', 'u', 'e'))
    return false;
  uint64_t end = start + 12 + 16 * tables;
  for (uint64_t entry = start + 12; entry < end; entry += 16)
    if (number_at(file, entry + 8) + number_at(file, entry + 12) > file.size) return true;
  return end > file.size;
}

static const char *try_glyphs(Typeface *face) {
  if (face->outlines->num_charmaps == 0) return "this font is damaged: it maps no characters to its glyphs";
  for (unsigned glyph = 0;
       FT_IS_SCALABLE(face->outlines) && (FT_Long)glyph < face->outlines->num_glyphs && glyph < GLYPHS_TRIED;
       glyph++)
    if (!typeface_load_outline(face, glyph)) return "this font is damaged: a glyph's outline cannot be read";
  return NULL;
}

Typeface *typeface_read(Blob file, const char *path, Error *error) {
  Typeface *face = memory_new(1, sizeof *face);
  face->owned_bytes = file.bytes;
  const char *fault = is_cut_short(file) ? "this font is cut short: it may be only partly saved"
                                         : open_bytes(face, file.bytes, file.size);
  if (!fault) fault = try_glyphs(face);
  if (!fault) return face;
  typeface_free(face);
  error_at(error, path, 0, "%s", fault);
  return NULL;
}

Typeface *typeface_embedded(const char *name) {
  const EmbeddedFile *file = embedded_find(name);
  Typeface *face = memory_new(1, sizeof *face);
  open_bytes(face, file->bytes, file->size);
  face->is_built_in = true;
  return face;
}

Typeface *typeface_open(const char *path, int index) {
  Typeface *face = memory_new(1, sizeof *face);
  if (!open_font(face, &(FT_Open_Args){.flags = FT_OPEN_PATHNAME, .pathname = (char *)path}, index))
    return face;
  typeface_free(face);
  return NULL;
}

void typeface_free(Typeface *face) {
  if (!face) return;
  hb_buffer_destroy(face->buffer);
  hb_font_destroy(face->shaper);
  FT_Done_FreeType(face->library);
  text_runs_free(&face->line);
  free(face->inks);
  free(face->owned_bytes);
  free(face);
}

const TypefaceFacts *typeface_facts(const Typeface *face) { return &face->facts; }

unsigned typeface_glyph(const Typeface *face, uint32_t character) {
  return FT_Get_Char_Index(face->outlines, character);
}
