#include "formats/font/system_fonts.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/root.h"
#include "base/text.h"
#include "os/budget.h"

typedef struct {
  char *path;
  int index;
  Typeface *face; // NULL if it cannot be read
  bool is_used;
} Opened;

static struct {
  ARRAY(Opened) opened;
  Map by_file; // positions in `opened`
  Map chosen;  // for each question asked, one more than the font's position, or 0
} fonts;

typedef struct {
  uint32_t character;
  bool in_color;
  int chosen;
} Question;

static bool draws(void *context, FontFile font) {
  Question *question = context;
  int *position = map_slot(&fonts.by_file, hash_string((uint64_t)font.index, font.path) | 1);
  if (*position < 0) {
    *position = (int)fonts.opened.count;
    ARRAY_PUSH(fonts.opened,
               (Opened){string_copy(font.path), font.index, typeface_open(font.path, font.index), false});
  }
  Opened *opened = &fonts.opened.items[*position];
  unsigned glyph = opened->face ? typeface_glyph(opened->face, question->character) : 0;
  if (!glyph || (question->in_color && !typeface_ink(opened->face, glyph).is_in_color)) return false;
  question->chosen = *position + 1;
  return opened->is_used = true;
}

static int choose(uint32_t character, bool in_color) {
  Question question = {character, in_color, 0};
  if (!in_color) fonts_offer(character, false, draws, &question);
  question.in_color = true;
  if (!question.chosen) fonts_offer(character, true, draws, &question);
  return question.chosen;
}

Typeface *system_font_for(uint32_t character, bool in_color) {
  uint64_t key = 2 * (uint64_t)character + in_color + 1;
  int chosen = map_get(&fonts.chosen, key);
  if (chosen < 0) {
    budget_pause(PAUSE_LOAD, 1);
    *map_slot(&fonts.chosen, key) = chosen = choose(character, in_color);
    budget_resume(PAUSE_LOAD, true);
  }
  return chosen ? fonts.opened.items[chosen - 1].face : NULL;
}

void system_fonts_used(void (*visit)(FontFile font)) {
  ARRAY_EACH (opened, fonts.opened)
    if (opened->is_used) visit((FontFile){opened->path, opened->index});
}

static void release(void) {
  ARRAY_EACH (opened, fonts.opened) {
    typeface_free(opened->face);
    free(opened->path);
  }
  ARRAY_FREE(fonts.opened);
  map_free(&fonts.by_file);
  map_free(&fonts.chosen);
}
ROOT_STATE(fonts, LIFETIME_CONTEXT, release)
