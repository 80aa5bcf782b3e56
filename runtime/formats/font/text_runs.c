#include "formats/font/text_runs.h"

#include "base/utf8.h"

#include <fribidi.h>
#include <hb.h>

// HarfBuzz's time grows with the square of a row of marks or of a syllable, so no run is longer than these
// many characters. A long one ends at a space if it can. Unicode's stream-safe text has at most 30 marks in a
// row.
enum { MAX_MARKS = 32, LONG_RUN = 256, MAX_RUN = 512 };
// FriBidi's grows with the square of the brackets and directional controls, so it is given this many at once.
enum { MAX_PAIRED = 512 };

static void decode(TextRuns *line, const char *chars, size_t length) {
  line->characters.count = line->offsets.count = 0;
  for (const char *next = chars; next < chars + length;) {
    ARRAY_PUSH(line->offsets, (unsigned)(next - chars));
    ARRAY_PUSH(line->characters, (uint32_t)utf8_next(&next, chars + length));
  }
  ARRAY_PUSH(line->offsets, (unsigned)length);
}

// Returns the last character of a piece. Nothing reaches across a letter that is outside all brackets,
// isolates and embeddings, so two pieces that share one get the levels of the whole.
static int last_of_piece(const TextRuns *line, int first) {
  int last = first;
  for (int depth = 0, paired = 0; last + 1 < (int)line->characters.count && paired < MAX_PAIRED; last++) {
    FriBidiCharType type = line->types.items[last];
    FriBidiBracketType bracket = line->brackets.items[last];
    if (paired >= MAX_PAIRED / 2 && depth == 0 && FRIBIDI_IS_LETTER(type)) break;
    if (bracket == FRIBIDI_NO_BRACKET && !FRIBIDI_IS_ISOLATE(type) && !FRIBIDI_IS_EXPLICIT(type)) continue;
    bool closes =
        bracket ? !FRIBIDI_IS_BRACKET_OPEN(bracket) : type == FRIBIDI_TYPE_PDI || type == FRIBIDI_TYPE_PDF;
    depth += closes ? -(depth > 0) : 1;
    paired++;
  }
  return last;
}

static void find_levels(TextRuns *line, Direction given) {
  int count = (int)line->characters.count;
  FriBidiCharType *types = ARRAY_RESERVE(line->types, (size_t)count), all = 0;
  FriBidiLevel *levels = memset(ARRAY_RESERVE(line->levels, (size_t)count), 0, (size_t)count);
  fribidi_get_bidi_types(line->characters.items, count, types);
  for (int i = 0; i < count; i++) all |= types[i];
  line->right_to_left = false;
  if (given != DIRECTION_RIGHT_TO_LEFT && !FRIBIDI_IS_RTL(all) && !FRIBIDI_IS_ARABIC(all)) return;

  FriBidiBracketType *brackets = ARRAY_RESERVE(line->brackets, (size_t)count);
  fribidi_get_bracket_types(line->characters.items, count, types, brackets);
  FriBidiParType direction = (FriBidiParType[]){FRIBIDI_PAR_ON, FRIBIDI_PAR_LTR,
                                                FRIBIDI_PAR_RTL}[given]; // or the first piece settles it
  for (int first = 0, last = -1; last < count - 1; first = last) {
    last = last_of_piece(line, first);
    if (!fribidi_get_par_embedding_levels_ex(types + first, brackets + first, last - first + 1, &direction,
                                             levels + first))
      abort(); // it fails only for lack of memory
  }
  line->right_to_left = FRIBIDI_IS_RTL(direction);
}

static bool is_mark(hb_unicode_funcs_t *unicode, uint32_t character) {
  hb_unicode_general_category_t kind = hb_unicode_general_category(unicode, character);
  return kind == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
         kind == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
         kind == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK || kind == HB_UNICODE_GENERAL_CATEGORY_FORMAT;
}

static bool stands_alone(uint32_t character) { return character == '\t' || character == '\r'; }

// Returns the index of the character after the run. Digits, punctuation and marks take their neighbours'
// script.
static size_t add_run(TextRuns *line, size_t first) {
  hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
  const uint32_t *characters = line->characters.items;
  TextRun run = {.start = line->offsets.items[first], .level = line->levels.items[first]};
  size_t end = first;
  for (int marks = 0; end < line->characters.count && line->levels.items[end] == run.level; end++) {
    uint32_t character = characters[end];
    if (end > first && (stands_alone(character) || stands_alone(characters[first]))) break;
    marks = is_mark(unicode, character) ? marks + 1 : 0;
    if (marks > MAX_MARKS || (!marks && end - first >= (character == ' ' ? LONG_RUN : MAX_RUN))) break;
    hb_script_t script = hb_unicode_script(unicode, character);
    if (script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN) continue;
    if (run.script && script != run.script && !marks) break;
    if (!run.script) run.script = script;
  }
  run.end = line->offsets.items[end];
  ARRAY_PUSH(line->runs, run);
  return end;
}

void text_runs_find(TextRuns *line, const char *chars, size_t length, Direction direction) {
  decode(line, chars, length);
  find_levels(line, direction);
  line->runs.count = 0;
  for (size_t next = 0; next < line->characters.count;) next = add_run(line, next);
}

// FriBidi reorders characters, and is given each run as one letter.
const int *text_runs_order(TextRuns *line, size_t first, size_t count) {
  FriBidiStrIndex *order = ARRAY_RESERVE(line->order, count);
  for (size_t i = 0; i < count; i++) {
    order[i] = (int)(first + i);
    line->types.items[i] = FRIBIDI_TYPE_LTR;
    line->levels.items[i] = line->runs.items[first + i].level;
  }
  FriBidiParType direction = line->right_to_left ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
  if (!fribidi_reorder_line(0, line->types.items, (int)count, 0, direction, line->levels.items, NULL, order))
    abort();
  return order;
}

void text_runs_free(TextRuns *line) {
  ARRAY_FREE(line->runs);
  ARRAY_FREE(line->characters);
  ARRAY_FREE(line->types);
  ARRAY_FREE(line->brackets);
  ARRAY_FREE(line->offsets);
  ARRAY_FREE(line->levels);
  ARRAY_FREE(line->order);
}
