#include "formats/font/system_fonts.h"

#include "base/map.h"
#include "base/root.h"
#include "os/budget.h"

#include <fontconfig/fontconfig.h>

typedef struct {
  Typeface *face;
  bool was_opened;
} Opened;

static struct {
  bool has_started;
  FcConfig *config;
  FcFontSet *sorted; // the most like a sans serif first; may be NULL
  Opened *opened;    // one for each
  Map chosen;        // for each question asked, one more than the font's position, or 0
} fonts;

static void start(void) {
  fonts.has_started = true;
  fonts.config = FcInitLoadConfigAndFonts();
  if (!fonts.config) return;
  FcPattern *pattern = FcNameParse((const FcChar8 *)"sans-serif");
  FcConfigSubstitute(fonts.config, pattern, FcMatchPattern);
  FcDefaultSubstitute(pattern);
  FcResult result;
  fonts.sorted = FcFontSort(fonts.config, pattern, FcFalse, NULL, &result);
  if (fonts.sorted) fonts.opened = memory_new((size_t)fonts.sorted->nfont + 1, sizeof *fonts.opened);
  FcPatternDestroy(pattern);
}

static bool draws(int position, uint32_t character, bool in_color) {
  const FcPattern *pattern = fonts.sorted->fonts[position];
  FcCharSet *characters;
  FcBool is_color = FcFalse;
  FcChar8 *path;
  int index = 0;
  FcPatternGetBool(pattern, FC_COLOR, 0, &is_color);
  FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
  if (is_color != in_color || FcPatternGetCharSet(pattern, FC_CHARSET, 0, &characters) != FcResultMatch ||
      !FcCharSetHasChar(characters, character) ||
      FcPatternGetString(pattern, FC_FILE, 0, &path) != FcResultMatch)
    return false;
  Opened *opened = &fonts.opened[position];
  if (!opened->was_opened) *opened = (Opened){typeface_open((const char *)path, index), true};
  return opened->face &&
         (!in_color || typeface_ink(opened->face, typeface_glyph(opened->face, character)).is_in_color);
}

static int choose(uint32_t character, bool in_color) {
  if (!fonts.has_started) start();
  for (int tries_color = in_color; fonts.sorted && tries_color <= 1; tries_color++)
    for (int i = 0; i < fonts.sorted->nfont; i++)
      if (draws(i, character, tries_color)) return i + 1;
  return 0;
}

Typeface *system_font_for(uint32_t character, bool in_color) {
  uint64_t key = 2 * (uint64_t)character + in_color + 1;
  int chosen = map_get(&fonts.chosen, key);
  if (chosen < 0) {
    budget_pause(PAUSE_LOAD, 1);
    *map_slot(&fonts.chosen, key) = chosen = choose(character, in_color);
    budget_resume(PAUSE_LOAD, true);
  }
  return chosen ? fonts.opened[chosen - 1].face : NULL;
}

static void release(void) {
  for (int i = 0; fonts.sorted && i < fonts.sorted->nfont; i++) typeface_free(fonts.opened[i].face);
  free(fonts.opened);
  if (fonts.sorted) FcFontSetDestroy(fonts.sorted);
  if (fonts.config) FcConfigDestroy(fonts.config);
  map_free(&fonts.chosen);
}
ROOT_STATE(fonts, LIFETIME_CONTEXT, release)
