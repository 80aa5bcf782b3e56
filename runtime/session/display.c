#include "session/display.h"

#include "base/log.h"
#include "base/path.h"
#include "base/root.h"
#include "formats/image/image.h"
#include "gpu/device.h"
#include "render/screen.h"
#include "session/app.h"
#include "session/devices.h"
#include "window/headless.h"
#include "window/window.h"

#include <math.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, DEFAULT_SAMPLES = 4 };

// How long a window manager has to grant a new size, before the screen goes back to the window's.
static const double RESIZE_PATIENCE = 1;

// What a good top level found and did.
typedef struct {
  int width, height;
  uint64_t painted; // the screen's content hash
} TopLevel;

static struct {
  struct {
    TopLevel last, former;
    bool painted_over;
  } top_levels;
  DisplaySettings current, asked;
  DisplaySettings top_level; // as the last good one left them
  int window_pixels[2];      // as last seen, since a window takes its time over a new size
  bool awaits_size;
  double size_refused_at; // 0 until the wait has been timed
} display;
ROOT_STATE(display, LIFETIME_CONTEXT, NULL)
ROOT_STATE_MEMBER(display, top_levels, LIFETIME_RUN, NULL)
ROOT_REWOUND_MEMBER(display, top_levels)

static int first_given(int option, int setting, int fallback) {
  if (option) return option;
  return setting ? setting : fallback;
}

// A shader that covers the screen has no edges to smooth.
static int default_samples(void) {
  return app.options->inputs.fragment && !app.options->inputs.model ? 1 : DEFAULT_SAMPLES;
}

// The command line overrides the sketch.
static ScreenSpec wanted_screen(const DisplaySettings *settings) {
  const Options *options = app.options;
  bool is_hdr = options->output && image_keeps_light(options->output);
  return (ScreenSpec){.width = first_given(options->width, settings->width, DEFAULT_WIDTH),
                      .height = first_given(options->height, settings->height, DEFAULT_HEIGHT),
                      .samples = first_given(options->samples, settings->samples, default_samples()),
                      .transparent =
                          options->transparent && !(is_hdr && path_has_extension(options->output, "hdr")),
                      .is_hdr = is_hdr,
                      .accumulates = settings->keeps_picture,
                      .supersample = options->supersample};
}

// With no window the density stays as it began, or as a take has set it.
static ScreenSpec in_pixels(ScreenSpec spec) {
  if (app_has_window())
    spec.density = window_density();
  else
    spec.density = screen_canvas() ? screen_spec()->density : (float)(app.options->scale * spec.supersample);
  double saved_density = (double)spec.density / spec.supersample;
  spec.width = (int)lround(spec.width * saved_density) * spec.supersample;
  spec.height = (int)lround(spec.height * saved_density) * spec.supersample;
  return spec;
}

static void show_title(void) {
  if (!app_has_window()) return;
  char *title = display.current.title[0] ? string_copy(display.current.title)
                                         : string_format("%s - Luster", app.options->files.items[0]);
  window_set_title(title);
  free(title);
}

static bool chooses_size(const DisplaySettings *settings) {
  return app.options->width || settings->width || settings->height;
}

static bool changes_size(const DisplaySettings *settings) {
  ScreenSpec before = wanted_screen(&display.current), after = wanted_screen(settings);
  return after.width != before.width || after.height != before.height ||
         chooses_size(settings) != chooses_size(&display.current);
}

static void resize_window(const DisplaySettings *settings) {
  if (!app_has_window()) return;
  ScreenSpec spec = wanted_screen(settings);
  display.awaits_size = !window_set_size(spec.width, spec.height, chooses_size(settings));
  if (!display.awaits_size) display.window_pixels[0] = 0;
  display.size_refused_at = 0;
}

// The window takes its size only once the screen has accepted it, since Mesa aborts on a huge one.
bool display_open(Error *error) {
  GlLoader loader = app_has_window()
                        ? window_open(DEFAULT_WIDTH, DEFAULT_HEIGHT, !app.options->no_vsync, error)
                        : devices_open(app.options->device, error);
  if (!loader) return false;
  if (!gpu_open(loader, app.options->webgl, error)) {
    (app_has_window() ? window_close : headless_close)();
    return false;
  }
  ScreenSpec spec = in_pixels(wanted_screen(&display.current));
  if (!screen_configure(&spec, error)) {
    display_close();
    return false;
  }
  if (app_has_window()) window_picture_size(&display.window_pixels[0], &display.window_pixels[1]);
  resize_window(&display.current);
  if (app_has_window() && !display.awaits_size) display_follow_window(0);
  show_title();
  return true;
}

void display_close(void) {
  bool has_window = app_has_window(); // the options may go with the root
  root_reset(LIFETIME_CONTEXT);
  objects_collect();
  (has_window ? window_close : headless_close)();
}

void display_show(void) {
  if (!app_has_window()) return;
  window_show();
  if (app.options->fullscreen) window_toggle_fullscreen();
}

const DisplaySettings *display_settings(void) { return &display.current; }

bool display_apply(const DisplaySettings *settings, Error *error) {
  ScreenSpec after = wanted_screen(settings);
  bool resizes = changes_size(settings);
  bool keeps_screen = !resizes || (app_has_window() && window_is_fullscreen());
  ScreenSpec spec = keeps_screen ? *screen_spec() : in_pixels(after);
  spec.samples = after.samples;
  spec.accumulates = after.accumulates;
  if (!screen_configure(&spec, error)) return false;
  if (resizes) resize_window(settings);
  bool retitles = strcmp(settings->title, display.current.title) != 0;
  display.current = *settings;
  if (retitles) show_title();
  return true;
}

static void apply_or_warn(const DisplaySettings *settings) {
  Error error;
  if (!display_apply(settings, &error)) log_warning(NULL, 0, "%s", error.message);
}

DisplaySettings *display_asked(void) { return &display.asked; }

void display_begin_top_level(void) { display.asked = (DisplaySettings){0}; }

// A screen that is never cleared is kept like a canvas, unless the top level now paints it differently for
// some reason other than a resize.
static void keep_painting(void) {
  uint64_t painted = display.top_levels.last.painted;
  bool is_at_stake = display.current.keeps_picture && screen_is_painted();
  bool is_kept =
      painted == display.top_levels.former.painted || (is_at_stake && display_top_level_was_resized());
  if (painted && is_kept) screen_undo_top_level();
  display.top_levels.painted_over = painted && is_at_stake && !is_kept;
}

void display_end_top_level(void) {
  display.top_levels.former = display.top_levels.last;
  display.top_levels.last =
      (TopLevel){screen_spec()->width, screen_spec()->height, screen_canvas()->object.content_hash};
  keep_painting();
  display.top_level = display.asked;
  apply_or_warn(&display.top_level);
}

bool display_top_level_was_resized(void) {
  const TopLevel *last = &display.top_levels.last, *former = &display.top_levels.former;
  return last->width != former->width || last->height != former->height;
}

void display_add_losses(Text *losses) {
  if (display.top_levels.painted_over) text_add(losses, "; painted over: the screen");
}

void display_restart(void) { apply_or_warn(&display.top_level); }

void display_forget_sketch(void) {
  display.current = display.top_level = (DisplaySettings){0};
  apply_or_warn(&display.top_level);
  show_title();
}

void display_size(double *width, double *height) {
  const ScreenSpec *spec = screen_spec();
  *width = fmax(round(spec->width / (double)spec->density), 1);
  *height = fmax(round(spec->height / (double)spec->density), 1);
}

void display_resize(const int pixels[2], float density) {
  ScreenSpec spec = *screen_spec();
  spec.width = pixels[0];
  spec.height = pixels[1];
  spec.density = density;
  Error error;
  if (!screen_configure(&spec, &error))
    log_warning(NULL, 0, "the picture cannot follow the window: %s", error.message);
}

bool display_follow_window(double now) {
  if (display.awaits_size && display.size_refused_at == 0) display.size_refused_at = now + RESIZE_PATIENCE;
  bool refused = display.awaits_size && now > display.size_refused_at;
  ScreenSpec before = *screen_spec();
  int pixels[2];
  window_picture_size(&pixels[0], &pixels[1]);
  bool unchanged =
      memcmp(pixels, display.window_pixels, sizeof pixels) == 0 && window_density() == before.density;
  if ((unchanged && !refused) || pixels[0] < 1 || pixels[1] < 1) return false;
  display.awaits_size = false;
  memcpy(display.window_pixels, pixels, sizeof pixels);
  display_resize(pixels, window_density());
  return screen_spec()->width != before.width || screen_spec()->height != before.height;
}

typedef struct {
  DisplaySettings current, asked, top_level;
} SavedDisplay;

static void *save_display(void) {
  return memory_copy(&(SavedDisplay){display.current, display.asked, display.top_level},
                     sizeof(SavedDisplay));
}

// The screen has its own size of that moment back, and catches up with the window when it next follows that.
static void restore_display(const void *copy) {
  const SavedDisplay *saved = copy;
  bool resizes = changes_size(&saved->current);
  bool retitles = strcmp(saved->current.title, display.current.title) != 0;
  display.current = saved->current;
  display.asked = saved->asked;
  display.top_level = saved->top_level;
  if (resizes) resize_window(&display.current);
  if (retitles) show_title();
  if (!display.awaits_size) display.window_pixels[0] = 0;
}

static const Rewinder REWINDER = {.copy = save_display, .restore = restore_display};
ROOT_REWOUND_BY(REWINDER)
