// The Shader panel: the draws that reach a pinned pixel, and the chosen one's source with its values.
#include "base/path.h"
#include "base/root.h"
#include "base/text.h"
#include "debug/preview.h"
#include "inspector/inspector.h"
#include "inspector/pixel_view.h"
#include "inspector/probed_source.h"
#include "inspector/ui/ui_code.h"
#include "inspector/ui/ui_values.h"
#include "inspector/ui/ui_views.h"
#include "render/screen.h"

#include <math.h>

enum { WIDTH = 52, LISTED_TOUCHES = 5, RAMP_STEPS = 32 };

static struct {
  bool leaves_clicks, stays_whole;
  bool has_moved_picture; // the click that is held has, so dragging it would lose the pixel
  Placement placement;    // of the screen in the window
  char *file;             // the one that the user chose to read
  Texture *picture;
} panel;

static void release(void) {
  free(panel.file);
  object_drop(panel.picture);
}
ROOT_STATE(panel, LIFETIME_FILES, release)

static bool point(float x, float y, bool is_drag) {
  const ScreenSpec *screen = screen_spec();
  const Placement *at = &panel.placement;
  if (!is_drag) panel.has_moved_picture = !pinned_pixel()->is_pinned;
  if (panel.leaves_clicks || (is_drag && panel.has_moved_picture)) return false;
  double column = floor((x + 0.5 - at->x) / at->scale_x), row = floor((y + 0.5 - at->y) / at->scale_y);
  pinned_pixel_move((fmin(fmax(column, 0), screen->width - 1) + 0.5) / screen->width,
                    (fmin(fmax(row, 0), screen->height - 1) + 0.5) / screen->height);
  return true;
}

static void offer_opposite(const char *label, bool *off, const char *tooltip) {
  bool on = !*off;
  ui_checkbox(label, &on);
  ui_tooltip(tooltip);
  *off = !on;
}

// A sketch that gets the clicks must be where it thinks it is.
static void show_pin(const PinnedPixel *pixel) {
  const ScreenSpec *screen = screen_spec();
  offer_opposite("Click to pin", &panel.leaves_clicks, "Turn this off to give the sketch its clicks back");
  panel.placement = (Placement){0, 0, 1, 1};
  if (!pixel->is_pinned) return;
  ui_same_line();
  ui_push_disabled(panel.leaves_clicks);
  offer_opposite("Fit", &panel.stays_whole, "Shrinks the picture to fit beside the inspector");
  ui_pop_disabled();
  if (!panel.stays_whole && !panel.leaves_clicks)
    panel.placement = preview_fit(screen_canvas(), pixel_view_free_room());
  const Placement *at = &panel.placement;
  ui_same_line();
  ui_textf(UI_DIM, "Pixel %d, %d", (int)(pixel->across * screen->width), (int)(pixel->down * screen->height));
  ui_ring((float)(at->x + pixel->across * screen->width * at->scale_x),
          (float)(at->y + pixel->down * screen->height * at->scale_y), (float[]){1, 1, 1});
}

static void show_touch(const PinnedPixel *pixel, const Touch *touch) {
  static const char *const REMARKS[] = {[TOUCH_EDGE] = "only an edge",
                                        [TOUCH_DISCARDED] = "discarded",
                                        [TOUCH_HIDDEN] = "hidden",
                                        [TOUCH_UNKNOWN] = "not examined"};
  ui_cell();
  if (ui_selectable(touch->name, touch == pixel->touch)) pinned_pixel_choose(touch);
  ui_cell();
  if (touch->outcome != TOUCH_DRAWN) {
    ui_text(UI_DIM, REMARKS[touch->outcome]);
    return;
  }
  const float *output = touch->output;
  char *numbers =
      probed_source_spell((double[]){output[0], output[1], output[2], output[3]}, 4, WATCHES_FLOATS);
  float color[3];
  for (int i = 0; i < 3; i++) color[i] = fminf(fmaxf(output[i], 0), 1);
  ui_legend(color, UI_PLAIN, numbers);
  free(numbers);
}

static void show_touches(const PinnedPixel *pixel) {
  if (pixel->report.dropped) ui_textf(UI_DIM, "%zu earlier draws are not listed.", pixel->report.dropped);
  if (!pixel->report.touches.count) ui_wrapped(UI_DIM, "Nothing was drawn at this pixel in this frame.");
  char *gap = pixel->report.gap ? string_format("Some draws may be missing: %s.", pixel->report.gap) : NULL;
  if (gap) ui_wrapped(UI_WARNING, gap);
  free(gap);
  if (!pixel->report.touches.count || !ui_begin_scroll("touches", LISTED_TOUCHES * 1.3F, true)) return;
  if (ui_begin_table("touches", 2, (float[]){0, fminf(15, ui_room_width() / 2)})) {
    ARRAY_EACH (touch, pixel->report.touches) {
      ui_push_number((int)(touch - pixel->report.touches.items));
      show_touch(pixel, touch);
      ui_pop_id();
    }
    ui_end_table();
  }
  ui_end_scroll();
}

static void show_range(const PinnedPixel *pixel) {
  const ValuePicture *picture = &pixel->picture;
  if (!picture->texture || picture->least > picture->most) {
    ui_text(UI_DIM, "No pixel has a number for it.");
    return;
  }
  float colors[RAMP_STEPS][3];
  for (int i = 0; i < RAMP_STEPS; i++) {
    float share = (float)i / (RAMP_STEPS - 1);
    for (int k = 0; k < 3; k++) colors[i][k] = share;
    if (pixel->view.watch.rows == 1) value_picture_ramp(share, colors[i]);
  }
  ui_textf(UI_PLAIN, "%.5g", picture->least);
  ui_same_line();
  ui_code_ramp(*colors, RAMP_STEPS);
  ui_same_line();
  ui_textf(UI_PLAIN, "%.5g", picture->most);
}

static void show_view(const PinnedPixel *pixel) {
  const ProbeViewRequest *view = &pixel->view;
  int line = (pixel->report.viewed ? pixel->report.viewed : &view->watch)->place.line % GLSL_UNPLACED_LINES;
  char *title = view->turn == INT32_MAX
                    ? string_format("Showing %s, line %d", view->watch.name, line)
                    : string_format("Showing %s, line %d, turn %d", view->watch.name, line, view->turn + 1);
  ui_heading(title);
  free(title);
  bool trims = pixel->trims, goes_back = ui_button("Back to the picture");
  ui_same_line();
  if (ui_checkbox("Trim", &trims)) pinned_pixel_view(&view->watch, view->turn, trims);
  ui_tooltip("Fits the range without the highest and lowest hundredth of the pixels");
  ui_same_line();
  show_range(pixel);
  if (goes_back) pinned_pixel_view(NULL, 0, trims);
}

static const GlslText *choose_text(const ProbedSource *source) {
  const GlslText *texts = source->listing->texts.items;
  int count = (int)source->listing->texts.count, chosen = (int)(source->main - texts);
  char **names = memory_new((size_t)count, sizeof *names);
  for (int i = 0; i < count; i++) {
    const char *part = strstr(texts[i].file, GLSL_FILE_PART);
    names[i] = string_copy(part ? part + 1 : texts[i].file);
    if (panel.file && strcmp(panel.file, texts[i].file) == 0) chosen = i;
  }
  if (count > 1 && ui_menu("File", (const char *const *)names, count, &chosen, "")) {
    free(panel.file);
    panel.file = string_copy(texts[chosen].file);
  }
  for (int i = 0; i < count; i++) free(names[i]);
  free(names);
  return texts + chosen;
}

static void show_source(const PinnedPixel *pixel) {
  const Touch *touch = pixel->touch;
  ui_separator();
  if (!touch->source) {
    ui_wrapped(UI_DIM, "This draw uses the built-in shader, which has no source of yours to show.");
    return;
  }
  bool is_cut = false;
  ARRAY_EACH (line, touch->lines) is_cut |= line->is_cut;
  char *remark = touch->refusal        ? string_format("It has no values, since %s.", touch->refusal)
                 : touch_strays(touch) ? string_copy("These values may be off: " PROBE_STRAYS ".")
                 : is_cut ? string_format("The lines marked + are cut off after %d runs.", PROBE_MAX_RUNS)
                          : NULL;
  if (remark) ui_wrapped(UI_WARNING, remark);
  free(remark);
  const GlslText *text = choose_text(touch->source);
  if (!ui_begin_scroll(text->file, 0, false)) return;
  probed_source_draw(pixel, text);
  ui_end_scroll();
}

static void draw(void) {
  const PinnedPixel *pixel = pinned_pixel_update();
  show_pin(pixel);
  if (!pixel->is_pinned)
    ui_wrapped(UI_DIM,
               "Click a pixel of the picture, to read its shaders with their values beside each line.");
  if (!pixel->has_report) return;
  show_touches(pixel);
  if (pixel->has_view) show_view(pixel);
  if (pixel->touch) show_source(pixel);
}

static void set_visible(bool visible) {
  if (visible) return;
  pinned_pixel_rest();
  OBJECT_ASSIGN(panel.picture, NULL);
}

// A target of another size is stretched, so that the pin stays on its pixel.
static Texture *picture(Texture *screen) {
  Texture *shown = pinned_pixel()->picture.texture ? pinned_pixel()->picture.texture : screen;
  Placement placement = panel.placement;
  if (shown == screen && placement.scale_x == 1 && placement.scale_y == 1) return screen;
  int width = screen->spec.width, height = screen->spec.height;
  Preview preview = preview_of(shown);
  preview.is_opaque = !screen_spec()->transparent;
  placement.scale_x *= (double)width / shown->spec.width;
  placement.scale_y *= (double)height / shown->spec.height;
  return preview_draw(&preview, placement, width, height, &panel.picture) ? panel.picture : screen;
}

static float width(void) { return pinned_pixel()->is_pinned ? WIDTH : 0; }

const Panel SHADER_PANEL = {"Shader", draw, set_visible, picture, point, width, NULL};
