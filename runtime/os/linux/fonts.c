#include "os/fonts.h"

#include "base/root.h"

#include <fontconfig/fontconfig.h>

static struct {
  bool has_started;
  FcConfig *config;
  FcFontSet *sorted; // may be NULL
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
  FcPatternDestroy(pattern);
}

void fonts_offer(uint32_t character, bool in_color, bool (*take)(void *context, FontFile font),
                 void *context) {
  if (!fonts.has_started) start();
  for (int i = 0; fonts.sorted && i < fonts.sorted->nfont; i++) {
    const FcPattern *pattern = fonts.sorted->fonts[i];
    FcCharSet *characters;
    FcBool is_color = FcFalse;
    FcChar8 *path;
    int index = 0;
    FcPatternGetBool(pattern, FC_COLOR, 0, &is_color);
    FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    if (is_color == in_color && FcPatternGetCharSet(pattern, FC_CHARSET, 0, &characters) == FcResultMatch &&
        FcCharSetHasChar(characters, character) &&
        FcPatternGetString(pattern, FC_FILE, 0, &path) == FcResultMatch &&
        take(context, (FontFile){(const char *)path, index}))
      return;
  }
}

static void release(void) {
  if (fonts.sorted) FcFontSetDestroy(fonts.sorted);
  if (fonts.config) FcConfigDestroy(fonts.config);
}
ROOT_STATE(fonts, LIFETIME_CONTEXT, release)
