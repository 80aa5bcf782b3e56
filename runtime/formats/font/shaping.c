#include "formats/font/shaping.h"

#include "base/utf8.h"
#include "formats/font/typeface_private.h"

#include <math.h>

typedef struct {
  const hb_glyph_info_t *glyphs;
  const hb_glyph_position_t *positions;
  unsigned count;
} Shaped;

typedef struct {
  const char *chars;
  int length;
  const FontChain *fonts;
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

static void place(Typeface *face, const Shaped *shaped, unsigned index, GlyphRow *row) {
  const hb_glyph_position_t *at = &shaped->positions[index];
  ARRAY_PUSH(row->glyphs, (PlacedGlyph){face, shaped->glyphs[index].codepoint, shaped->glyphs[index].cluster,
                                        row->width + face->em * (float)at->x_offset,
                                        -face->em * (float)at->y_offset, face->em * (float)at->x_advance});
  row->width += face->em * (float)at->x_advance;
}

// The fonts that a cluster is tried in.
typedef enum { RANK_OWN, RANK_EMOJI, RANK_BUILT_IN, RANK_SYSTEM } Rank;

typedef struct {
  Typeface *face; // NULL where the cluster stays as it is
  Rank rank;
  unsigned end; // the glyph after it
} Substitute;

static uint32_t first_lacking(const Typeface *face, const char *at, const char *end) {
  enum { MOST_TRIED = 8 };
  uint32_t first = (uint32_t)utf8_next(&at, end), character = first, glyph;
  for (int i = 0; i < MOST_TRIED && at < end && hb_font_get_nominal_glyph(face->shaper, character, &glyph);
       i++)
    character = (uint32_t)utf8_next(&at, end);
  return hb_font_get_nominal_glyph(face->shaper, character, &glyph) ? first : character;
}

// The built-in fonts have some emoji in outline, but the system's colour ones come first.
static Substitute substitute_for(const Typeface *face, Rank rank, Line line, const Shaped *shaped,
                                 unsigned first) {
  const FontChain *fonts = line.fonts;
  Substitute found = {.end = first};
  bool is_missing = false;
  while (found.end < shaped->count && shaped->glyphs[found.end].cluster == shaped->glyphs[first].cluster)
    is_missing |= shaped->glyphs[found.end++].codepoint == 0;
  const char *at = line.chars + shaped->glyphs[first].cluster, *end = line.chars + line.length, *next = at;
  if (rank < RANK_EMOJI && fonts->system && (is_missing || face->is_built_in) && utf8_starts_emoji(at, end))
    found = (Substitute){fonts->system((uint32_t)utf8_next(&next, end), true), RANK_EMOJI, found.end};
  if (found.face || !is_missing) return found;
  if (rank < RANK_BUILT_IN && fonts->built_in && fonts->built_in != face)
    return (Substitute){fonts->built_in, RANK_BUILT_IN, found.end};
  if (rank < RANK_SYSTEM && fonts->system)
    return (Substitute){fonts->system(first_lacking(face, at, end), false), RANK_SYSTEM, found.end};
  return found;
}

static void add_run(Typeface *face, Rank rank, Line line, TextRun run, GlyphRow *row) {
  Shaped shaped = shape(face, line, run);
  bool backward = run.level % 2;
  for (unsigned i = 0; i < shaped.count;) {
    Substitute substitute = substitute_for(face, rank, line, &shaped, i);
    if (!substitute.face || substitute.face->is_shaping || substitute.face == face) {
      while (i < substitute.end) place(face, &shaped, i++, row);
      continue;
    }
    unsigned end = substitute.end;
    for (Substitute next; end < shaped.count; end = next.end)
      if (next = substitute_for(face, rank, line, &shaped, end), next.face != substitute.face) break;
    unsigned following = backward ? i - 1 : end; // in the text's own order
    TextRun missing = run;
    missing.start = shaped.glyphs[backward ? end - 1 : i].cluster;
    if (following < shaped.count) missing.end = shaped.glyphs[following].cluster;
    face->is_shaping = true;
    if (missing.end > missing.start) add_run(substitute.face, substitute.rank, line, missing, row);
    face->is_shaping = false;
    i = end;
  }
}

static void move_glyphs(GlyphRow *row, size_t first, float distance) {
  for (size_t i = first; i < row->glyphs.count; i++) row->glyphs.items[i].x += distance;
}

// Adds what lies between two tabs. In a right-to-left line it goes to the left of zero, as far as the row
// is wide, so that tab stops count from the right.
static void add_segment(Line line, size_t first, size_t end, GlyphRow *row) {
  Typeface *face = line.fonts->face;
  size_t first_glyph = row->glyphs.count;
  float start = row->width;
  const int *order = text_runs_order(&face->line, first, end - first);
  for (size_t i = 0; i < end - first; i++)
    add_run(face, RANK_OWN, line, face->line.runs.items[order[i]], row);
  if (face->line.right_to_left) move_glyphs(row, first_glyph, -start - row->width);
}

void shape_line(const FontChain *fonts, const char *chars, size_t length, Direction direction,
                GlyphRow *row) {
  Typeface *face = fonts->face;
  row->glyphs.count = 0;
  row->width = 0;
  text_runs_find(&face->line, chars, length, direction);
  row->direction = face->line.right_to_left ? DIRECTION_RIGHT_TO_LEFT : DIRECTION_LEFT_TO_RIGHT;
  float stop = SPACES_IN_TAB * face->facts.space;
  for (size_t first = 0, end = 0, count = face->line.runs.count; end <= count; end++) {
    int separator = end < count ? chars[face->line.runs.items[end].start] : '\r';
    if (separator != '\t' && separator != '\r') continue;
    if (end > first) add_segment((Line){chars, (int)length, fonts}, first, end, row);
    if (separator == '\t') row->width = (floorf(row->width / stop + 0.01F) + 1) * stop;
    first = end + 1;
  }
  if (face->line.right_to_left) move_glyphs(row, 0, row->width);
}
