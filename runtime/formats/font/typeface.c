#include "formats/font/typeface.h"

#include "base/embedded.h"
#include "formats/font/text_runs.h"

#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <hb-ft.h>
#include <math.h>

// Trying every glyph of a Chinese font would take a second. A damaged one past these draws nothing.
enum { GLYPHS_TRIED = 4096 };
enum { SPACES_IN_TAB = 4 };

typedef struct {
  EmBox box;
  bool known;
} Ink;

struct Typeface {
  TypefaceFacts facts;
  char *owned_bytes;
  FT_Library library;
  FT_Face outlines;
  hb_font_t *shaper;
  hb_buffer_t *buffer;
  TextRuns line; // the one being shaped
  float em;      // ems in a font unit
  Ink *inks;
};

static FT_Outline *load_outline(Typeface *face, unsigned glyph) {
  if (FT_Load_Glyph(face->outlines, glyph, FT_LOAD_NO_SCALE)) return NULL;
  return face->outlines->glyph->format == FT_GLYPH_FORMAT_OUTLINE ? &face->outlines->glyph->outline : NULL;
}

static void read_facts(Typeface *face) {
  static uint64_t serial;
  FT_Face font = face->outlines;
  float em = face->em = 1 / (float)font->units_per_EM;
  face->facts =
      (TypefaceFacts){++serial, em * font->ascender, -em * font->descender, em * font->height, 0.25F};
  hb_codepoint_t space;
  if (hb_font_get_nominal_glyph(face->shaper, ' ', &space) &&
      hb_font_get_glyph_h_advance(face->shaper, space) > 0)
    face->facts.space = em * (float)hb_font_get_glyph_h_advance(face->shaper, space);
}

// Returns what is wrong, or NULL.
static const char *open_font(Typeface *face, const char *bytes, size_t size) {
  FT_Error failure = FT_Init_FreeType(&face->library);
  if (!failure)
    failure = FT_New_Memory_Face(face->library, (const FT_Byte *)bytes, (FT_Long)size, 0, &face->outlines);
  if (failure || !FT_IS_SFNT(face->outlines))
    return "this is not a TrueType or OpenType font, or it is damaged";
  if (!FT_IS_SCALABLE(face->outlines) || face->outlines->units_per_EM == 0)
    return "this font has no outlines: it is a bitmap font, or it is damaged";
  hb_face_t *tables = hb_ft_face_create(face->outlines, NULL);
  face->shaper = hb_font_create(tables);
  hb_face_destroy(tables);
  face->buffer = hb_buffer_create();
  face->inks = memory_new((size_t)face->outlines->num_glyphs + 1, sizeof *face->inks);
  read_facts(face);
  return NULL;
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
  for (unsigned glyph = 0; glyph < face->outlines->num_glyphs && glyph < GLYPHS_TRIED; glyph++)
    if (!load_outline(face, glyph)) return "this font is damaged: a glyph's outline cannot be read";
  return NULL;
}

Typeface *typeface_read(Blob file, const char *path, Error *error) {
  Typeface *face = memory_new(1, sizeof *face);
  face->owned_bytes = file.bytes;
  const char *fault = is_cut_short(file) ? "this font is cut short: it may be only partly saved"
                                         : open_font(face, file.bytes, file.size);
  if (!fault) fault = try_glyphs(face);
  if (!fault) return face;
  typeface_free(face);
  error_at(error, path, 0, "%s", fault);
  return NULL;
}

Typeface *typeface_embedded(const char *name) {
  const EmbeddedFile *file = embedded_find(name);
  Typeface *face = memory_new(1, sizeof *face);
  open_font(face, file->bytes, file->size);
  return face;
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

typedef struct {
  const hb_glyph_info_t *glyphs;
  const hb_glyph_position_t *positions;
  unsigned count;
} Shaped;

typedef struct {
  const char *chars;
  int length;
} Line;

// HarfBuzz sees the whole line, so that letters still join across the ends of a run.
static Shaped shape(Typeface *face, Line line, TextRun run) {
  hb_buffer_t *buffer = face->buffer;
  hb_buffer_clear_contents(buffer);
  hb_buffer_add_utf8(buffer, line.chars, line.length, run.start, (int)(run.end - run.start));
  hb_buffer_set_language(buffer, hb_language_from_string("und", -1)); // or the locale would have a say
  hb_buffer_set_script(buffer, (hb_script_t)run.script);
  hb_buffer_set_direction(buffer, run.level % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
  hb_feature_t ligatures = {HB_TAG('l', 'i', 'g', 'a'), !FT_IS_FIXED_WIDTH(face->outlines), 0,
                            HB_FEATURE_GLOBAL_END};
  hb_shape(face->shaper, buffer, &ligatures, 1);
  return (Shaped){hb_buffer_get_glyph_infos(buffer, NULL), hb_buffer_get_glyph_positions(buffer, NULL),
                  hb_buffer_get_length(buffer)};
}

// Where the whole clusters from `first` on that each lack a glyph end.
static unsigned end_of_missing(const Shaped *shaped, unsigned first) {
  for (;;) {
    unsigned end = first;
    bool missing = false;
    while (end < shaped->count && shaped->glyphs[end].cluster == shaped->glyphs[first].cluster)
      missing |= shaped->glyphs[end++].codepoint == 0;
    if (!missing) return first;
    first = end;
  }
}

static void place(Typeface *face, const Shaped *shaped, unsigned index, GlyphRow *row) {
  const hb_glyph_position_t *at = &shaped->positions[index];
  ARRAY_PUSH(row->glyphs,
             (PlacedGlyph){face, shaped->glyphs[index].codepoint, row->width + face->em * (float)at->x_offset,
                           -face->em * (float)at->y_offset});
  row->width += face->em * (float)at->x_advance;
}

static void add_run(Typeface *face, Typeface *fallback, Line line, TextRun run, GlyphRow *row) {
  Shaped shaped = shape(face, line, run);
  bool backward = run.level % 2;
  for (unsigned i = 0; i < shaped.count;) {
    bool starts_cluster = i == 0 || shaped.glyphs[i].cluster != shaped.glyphs[i - 1].cluster;
    unsigned end = fallback && fallback != face && starts_cluster ? end_of_missing(&shaped, i) : i;
    if (end == i) {
      place(face, &shaped, i++, row);
      continue;
    }
    unsigned following = backward ? i - 1 : end; // in the text's own order
    TextRun missing = run;
    missing.start = shaped.glyphs[backward ? end - 1 : i].cluster;
    if (following < shaped.count) missing.end = shaped.glyphs[following].cluster;
    if (missing.end > missing.start) add_run(fallback, NULL, line, missing, row);
    i = end;
  }
}

static void move_glyphs(GlyphRow *row, size_t first, float distance) {
  for (size_t i = first; i < row->glyphs.count; i++) row->glyphs.items[i].x += distance;
}

// Adds what lies between two tabs. In a right-to-left line it goes to the left of zero, as far as the row
// is wide, so that tab stops count from the right.
static void add_segment(Typeface *face, Typeface *fallback, Line line, size_t first, size_t end,
                        GlyphRow *row) {
  size_t first_glyph = row->glyphs.count;
  float start = row->width;
  const int *order = text_runs_order(&face->line, first, end - first);
  for (size_t i = 0; i < end - first; i++)
    add_run(face, fallback, line, face->line.runs.items[order[i]], row);
  if (face->line.right_to_left) move_glyphs(row, first_glyph, -start - row->width);
}

void typeface_shape(Typeface *face, Typeface *fallback, const char *chars, size_t length, GlyphRow *row) {
  row->glyphs.count = 0;
  row->width = 0;
  text_runs_find(&face->line, chars, length);
  float stop = SPACES_IN_TAB * face->facts.space;
  for (size_t first = 0, end = 0, count = face->line.runs.count; end <= count; end++) {
    int separator = end < count ? chars[face->line.runs.items[end].start] : '\r';
    if (separator != '\t' && separator != '\r') continue;
    if (end > first) add_segment(face, fallback, (Line){chars, (int)length}, first, end, row);
    if (separator == '\t') row->width = (floorf(row->width / stop + 0.01F) + 1) * stop;
    first = end + 1;
  }
  if (face->line.right_to_left) move_glyphs(row, 0, row->width);
}

EmBox typeface_ink(Typeface *face, unsigned glyph) {
  if (glyph >= face->outlines->num_glyphs) return (EmBox){0};
  Ink *ink = &face->inks[glyph];
  if (ink->known) return ink->box;
  FT_BBox box = {0};
  const FT_Outline *outline = load_outline(face, glyph);
  if (outline) FT_Outline_Get_CBox(outline, &box);
  float em = face->em;
  *ink = (Ink){{{em * box.xMin, -em * box.yMax}, {em * box.xMax, -em * box.yMin}}, true};
  return ink->box;
}

void typeface_render(Typeface *face, unsigned glyph, EmBox part, int width, int height, uint8_t *coverage) {
  enum { STEPS_IN_PIXEL = 64 };
  FT_Outline *outline = load_outline(face, glyph);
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
