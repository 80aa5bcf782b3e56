#include "inspector/inspector.h"
#include "inspector/pixel_view.h"
#include "inspector/ui/ui_views.h"

#include <stdio.h>

#define HINT "Point at the picture to read a pixel."
static const char MIRROR_HINT[] = HINT " Values are blended as floats, and never clamped: a NaN or infinity "
                                       "can outlast an image or shader drawn over it.";
static const char NOT_DRAWN[] = "These values are clamped, until it is drawn into with this panel open.";
static const char NO_MIRROR[] = "These values are clamped: no float copy can be kept of this canvas.";

static int channel_count(const Subject *subject) {
  return format_layout(subject->shown->spec.format).channels;
}

static void show_subject(const Subject *subject) {
  char *facts = exhibit_facts(subject->exhibit);
  ui_clipped(UI_PLAIN, subject->exhibit->name);
  ui_same_line();
  ui_clipped(UI_DIM, facts);
  free(facts);
  if (subject->exhibit->key != SCREEN_KEY && ui_button("Back to the screen")) pixel_view_choose(SCREEN_KEY);
}

static void offer_settings(const Subject *subject) {
  static const char *const CHANNELS[] = {"Colour", "R", "G", "B", "A"};
  PixelViewSettings *settings = pixel_view_settings();
  if (channel_count(subject) > 1) ui_segments(CHANNELS, channel_count(subject) + 1, &settings->channel);
  ui_checkbox("Mark bad values", &settings->marks);
  ui_tooltip("Paints NaN, infinity and values outside 0 to 1, and dims the rest");
  if (!subject->exhibit->is_depth) {
    ui_same_line();
    ui_checkbox("Stretch", &settings->stretches);
    ui_tooltip("Shows the least value as black and the greatest as white");
  }
  if (!subject->has_unfiltered) return;
  ui_checkbox("Before effects", &settings->unfiltered);
  ui_tooltip("An effect reads the clamped picture, which hides the bad values in it");
}

static void show_flaws(const Subject *subject, const Survey *survey) {
  static const char *const NAMES[FLAW_NONE] = {"NaN", "Infinite", "Below 0", "Above 1"};
  ui_heading("Bad values");
  if (!ui_begin_table("flaws", 3, (float[]){6, 0, 7.5F})) return;
  for (Flaw flaw = FLAW_NAN; flaw < FLAW_NONE; flaw++) {
    size_t count = survey->flaws[flaw].count;
    char text[64];
    snprintf(text, sizeof text, "%s", subject->is_clamped ? "unknown" : "none");
    ui_cell();
    ui_legend(FLAW_COLORS[flaw], count ? UI_PLAIN : UI_DIM, NAMES[flaw]);
    ui_cell();
    if (count) snprintf(text, sizeof text, "%zu pixel%s", count, count == 1 ? "" : "s");
    ui_right(count ? UI_PLAIN : UI_DIM, text);
    ui_cell();
    snprintf(text, sizeof text, "%s %d, %d", count == 1 ? "at" : "from", survey->flaws[flaw].x,
             survey->flaws[flaw].y);
    if (count) ui_right(UI_DIM, text);
  }
  ui_end_table();
}

static void show_ranges(const Subject *subject, const Survey *survey) {
  ui_heading("Least and greatest");
  if (!ui_begin_table("ranges", 3, (float[]){6, 0, 7.5F})) return;
  for (int i = 0; i < channel_count(subject); i++) {
    ui_cell();
    ui_text(UI_DIM, pixel_view_channel_name(subject->shown, i));
    for (int end = 0; end < 2; end++) {
      char text[32] = "none";
      float value = end ? survey->most[i] : survey->least[i];
      if (survey->least[i] <= survey->most[i]) snprintf(text, sizeof text, "%.5g", value);
      ui_cell();
      ui_right(flaw_of(value) == FLAW_NONE ? UI_PLAIN : UI_WARNING, text);
    }
  }
  ui_end_table();
}

static void draw(void) {
  Catalog catalog;
  const Subject *subject = pixel_view_focus(&catalog);
  show_subject(subject);
  offer_settings(subject);
  const Survey *survey = pixel_view_survey();
  show_flaws(subject, survey);
  show_ranges(subject, survey);
  ui_space(0);
  bool has_mirror = subject->values != subject->shown;
  if (subject->is_clamped)
    ui_wrapped(UI_WARNING, has_mirror ? NOT_DRAWN : NO_MIRROR);
  else
    ui_wrapped(UI_DIM, has_mirror ? MIRROR_HINT : HINT);
  catalog_free(&catalog);
}

const Panel PIXELS_PANEL = {"Pixels", draw, pixel_view_set_visible, .picture = pixel_view_picture};
