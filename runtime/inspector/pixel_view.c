#include "inspector/pixel_view.h"

#include "base/root.h"
#include "debug/float_mirror.h"
#include "inspector/inspector.h"
#include "inspector/pace.h"
#include "inspector/ui/ui_views.h"
#include "render/frame.h"
#include "render/screen.h"

#include <math.h>
#include <stdio.h>

enum { LOUPE_PIXELS = 11 };

static const double SURVEY_PERIOD = 0.2;

static struct {
  PixelViewSettings settings;
  Subject subject; // holds its two textures until they have been shown
  Preview preview;
  Placement placement;
  bool replaces_picture;
  Texture *depth, *picture, *loupe;
  uint64_t redrawn_key; // the subject that a redraw was last asked for, and the drawing that this gives
  unsigned redrawn_serial;
  Survey survey;
  PixelViewSettings surveyed;
  bool surveyed_clamped;
  Pace survey_pace;
} view;

PixelViewSettings *pixel_view_settings(void) { return &view.settings; }

void pixel_view_choose(uint64_t key) {
  view.settings = (PixelViewSettings){key, .marks = view.settings.marks};
}

// A texture that only the pixel view held would stay in the catalog.
static void let_go(void) {
  OBJECT_ASSIGN(view.subject.shown, NULL);
  OBJECT_ASSIGN(view.subject.values, NULL);
  view.replaces_picture = false;
}

static void release(void) {
  let_go();
  object_drop(view.depth);
  object_drop(view.picture);
  object_drop(view.loupe);
}
ROOT_STATE(view, LIFETIME_FILES, release)

void pixel_view_set_visible(bool visible) {
  const Panel *next = inspector_panel();
  if (visible || (next && next->picture == pixel_view_picture)) return;
  release();
  PixelViewSettings settings = view.settings;
  memset(&view, 0, sizeof view);
  view.settings = settings;
  float_mirror_drop_all();
}

// A new mirror needs a drawing. Where that drawing makes the canvas anew, asking again would never end.
static void watch(Texture *texture, uint64_t key) {
  if (float_mirror_watch(texture)) return;
  if (key == view.redrawn_key && frame_now()->serial == view.redrawn_serial) return;
  view.redrawn_key = key;
  view.redrawn_serial = frame_now()->serial + 1;
  inspector_redraw();
}

// One that has gone may come back, as after a save, so the choice stands.
static void find_subject(const Catalog *catalog) {
  Subject *subject = &view.subject;
  const Exhibit *chosen = catalog->items;
  ARRAY_EACH (exhibit, *catalog)
    if (exhibit->key == view.settings.key) chosen = exhibit;
  Texture *shown = exhibit_texture(chosen, &view.depth);
  subject->exhibit = shown ? chosen : catalog->items;
  if (!shown) shown = screen_picture();
  watch(shown, subject->exhibit->key);
  Texture *unfiltered = float_mirror_unfiltered(shown);
  subject->has_unfiltered = unfiltered != NULL;
  subject->is_clamped = float_mirror_is_clamped(shown);
  if (unfiltered && view.settings.unfiltered) shown = unfiltered;
  subject->shown = object_retain(shown);
  subject->values = object_retain(float_mirror_of(shown) ? float_mirror_of(shown) : shown);
}

const Survey *pixel_view_survey(void) {
  uint64_t key = view.subject.exhibit->key;
  if (key != view.surveyed.key || view.settings.unfiltered != view.surveyed.unfiltered ||
      view.subject.is_clamped != view.surveyed_clamped)
    view.survey_pace = (Pace){0};
  if (!pace_begin(&view.survey_pace)) return &view.survey;
  view.survey = flat_view_survey(view.subject.values);
  view.surveyed = (PixelViewSettings){key, .unfiltered = view.settings.unfiltered};
  view.surveyed_clamped = view.subject.is_clamped;
  pace_end(&view.survey_pace, SURVEY_PERIOD);
  return &view.survey;
}

Rect pixel_view_free_room(void) {
  const ScreenSpec *screen = screen_spec();
  Rect room = {0, 0, screen->width, screen->height};
  float left, right;
  ui_dock_edges(&left, &right);
  bool is_at_left = left < (float)room.width - right;
  int free_width = is_at_left ? room.width - (int)right : (int)left, margin = (int)(0.6F * ui_em());
  if (free_width <= room.width / 3 || room.height <= 4 * margin) return room;
  return (Rect){(is_at_left ? (int)right : 0) + margin, margin, free_width - 2 * margin,
                room.height - 2 * margin};
}

static void choose_look(const Subject *subject) {
  bool is_screen = subject->exhibit->key == SCREEN_KEY,
       stretches = view.settings.stretches || subject->exhibit->is_depth;
  Preview *preview = &view.preview;
  *preview = preview_of(subject->shown);
  preview->is_opaque |= is_screen && !screen_spec()->transparent;
  if (view.settings.marks) preview->marked = subject->values;
  if (preview->channel == PREVIEW_ALL_CHANNELS && view.settings.channel)
    preview->channel = view.settings.channel - 1;
  if (stretches) {
    preview->colors = subject->values;
    preview_stretch(preview, pixel_view_survey());
  }
  view.placement =
      preview_fit(subject->shown, is_screen ? texture_rect(screen_canvas()) : pixel_view_free_room());
  view.replaces_picture = !is_screen || view.settings.marks || stretches || view.settings.channel ||
                          (view.settings.unfiltered && subject->has_unfiltered);
}

const char *pixel_view_channel_name(const Texture *texture, int channel) {
  if (texture->spec.is_depth) return "Z";
  return (const char *[]){"R", "G", "B", "A"}[texture->spec.is_mask ? 3 : channel];
}

// The fewest digits that tell this float from every other.
static void write_exactly(float value, char *text, size_t size) {
  snprintf(text, size, "%s", isnan(value) ? "NaN" : value < 0 ? "-infinity" : "infinity");
  for (int digits = 6; isfinite(value) && digits <= 9; digits++) {
    snprintf(text, size, "%.*g", digits, value);
    if (strtof(text, NULL) == value) return;
  }
}

static void show_place(const Texture *texture, const FlatViewPixel *pixel) {
  static const char *const FACES[] = {"+x", "-x", "+y", "-y", "+z", "-z"};
  const TextureSpec *spec = &texture->spec;
  double down = (pixel->y + 0.5) / spec->height;
  ui_textf(UI_PLAIN, "%d, %d", pixel->x, pixel->y);
  if (spec->shape != SHAPE_FLAT) ui_same_line();
  if (spec->shape == SHAPE_CUBE) ui_textf(UI_ACCENT, "face %s", FACES[pixel->cell]);
  if (texture_is_3d(spec)) ui_textf(UI_ACCENT, "layer %d", pixel->cell);
  ui_textf(UI_DIM, "uv %.4f, %.4f", (pixel->x + 0.5) / spec->width,
           flat_view_starts_at_top(texture) ? down : 1 - down);
}

static void show_values(const Subject *subject, const FlatViewPixel *pixel, const FlatViewPixel *stored) {
  PixelLayout layout = format_layout(subject->shown->spec.format);
  for (int i = 0; i < layout.channels; i++) {
    char number[32];
    write_exactly(pixel->channels[i], number, sizeof number);
    Flaw flaw = flaw_of(pixel->channels[i]);
    UiTone tone = flaw == FLAW_NONE ? UI_PLAIN : flaw <= FLAW_INFINITE ? UI_ERROR : UI_WARNING;
    ui_textf(tone, "%s %s", pixel_view_channel_name(subject->shown, i), number);
  }
  if (layout.type != CHANNEL_UINT8) return;
  char hex[9];
  for (size_t i = 0; i < (size_t)layout.channels; i++)
    snprintf(hex + 2 * i, 3, "%02x", (uint8_t)lroundf(stored->channels[i] * 255));
  ui_textf(UI_DIM, "stored #%s", hex);
}

static void show_magnifier(const Subject *subject) {
  float mouse[2];
  if (!ui_mouse_on_picture(&mouse[0], &mouse[1])) return;
  int x = (int)floor((mouse[0] + 0.5 - view.placement.x) / view.placement.scale_x);
  int y = (int)floor((mouse[1] + 0.5 - view.placement.y) / view.placement.scale_y), reach = LOUPE_PIXELS / 2;
  FlatViewPixel pixel, stored;
  if (!flat_view_read(subject->values, x, y, &pixel) || !flat_view_read(subject->shown, x, y, &stored))
    return;
  Preview look = view.preview;
  look.is_chequered = false; // enlarged, the squares would pass for pixels
  if (!preview_draw(&look, (Placement){reach - x, reach - y, 1, 1}, LOUPE_PIXELS, LOUPE_PIXELS, &view.loupe))
    return;
  ui_begin_magnifier(view.loupe->storage.texture, LOUPE_PIXELS);
  show_place(subject->shown, &pixel);
  show_values(subject, &pixel, &stored);
  ui_end_magnifier();
}

// A lone pixel is easy to miss.
static void ring_first_flaws(const Survey *survey) {
  const Placement *at = &view.placement;
  for (Flaw flaw = FLAW_NAN; flaw < FLAW_NONE; flaw++)
    if (survey->flaws[flaw].count && (double)survey->flaws[flaw].count * at->scale_x * at->scale_y < 100)
      ui_ring((float)(at->x + (survey->flaws[flaw].x + 0.5) * at->scale_x),
              (float)(at->y + (survey->flaws[flaw].y + 0.5) * at->scale_y), FLAW_COLORS[flaw]);
}

const Subject *pixel_view_focus(Catalog *catalog) {
  let_go();
  *catalog = catalog_make();
  find_subject(catalog);
  choose_look(&view.subject);
  if (view.settings.marks) ring_first_flaws(pixel_view_survey());
  show_magnifier(&view.subject);
  return &view.subject;
}

Texture *pixel_view_picture(Texture *picture) {
  bool drawn = view.replaces_picture && preview_draw(&view.preview, view.placement, picture->spec.width,
                                                     picture->spec.height, &view.picture);
  let_go();
  return drawn ? view.picture : picture;
}
