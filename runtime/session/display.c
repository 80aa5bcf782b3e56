#include "session/display.h"

#include "base/log.h"
#include "base/path.h"
#include "base/root.h"
#include "commands/loop.h"
#include "gpu/device.h"
#include "gpu/present.h"
#include "inspector/inspector.h"
#include "inspector/overlay.h"
#include "os/clock.h"
#include "render/screen.h"
#include "session/app.h"
#include "session/devices.h"
#include "window/headless.h"
#include "window/window.h"

#include <math.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, DEFAULT_SAMPLES = 4 };

// How long a window manager has to grant a new size, before the screen goes back to the window's.
static const double RESIZE_PATIENCE = 1;

static DisplaySettings current;
static int window_pixels[2];     // as last seen, since a window takes its time over a new size
static double resize_refused_at; // 0 unless a new size is awaited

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
  bool is_hdr = options->output && path_has_extension(options->output, "hdr");
  return (ScreenSpec){.width = first_given(options->width, settings->width, DEFAULT_WIDTH),
                      .height = first_given(options->height, settings->height, DEFAULT_HEIGHT),
                      .samples = first_given(options->samples, settings->samples, default_samples()),
                      .transparent = options->transparent && !is_hdr,
                      .is_hdr = is_hdr,
                      .accumulates = settings->keeps_picture,
                      .supersample = options->supersample};
}

static ScreenSpec in_pixels(ScreenSpec spec) {
  spec.density = app_has_window() ? window_density() : (float)spec.supersample;
  spec.width = (int)lroundf((float)spec.width * spec.density);
  spec.height = (int)lroundf((float)spec.height * spec.density);
  return spec;
}

static void show_title(void) {
  if (!app_has_window()) return;
  char *title = current.title[0] ? string_copy(current.title)
                                 : string_format("%s - Luster", app.options->files.items[0]);
  window_set_title(title);
  free(title);
}

static void close_context(void) { (app_has_window() ? window_close : headless_close)(); }

static void resize_window(const ScreenSpec *spec) {
  if (!app_has_window()) return;
  window_set_size(spec->width, spec->height);
  resize_refused_at = clock_now() + RESIZE_PATIENCE;
}

// The window takes its size only once the screen has accepted it, since Mesa aborts on a huge one.
bool display_open(Error *error) {
  current = (DisplaySettings){0};
  GlLoader loader = app_has_window()
                        ? window_open(DEFAULT_WIDTH, DEFAULT_HEIGHT, !app.options->no_vsync, error)
                        : devices_open(app.options->device, error);
  if (!loader) return false;
  if (!gpu_open(loader, error)) {
    close_context();
    return false;
  }
  ScreenSpec wanted = wanted_screen(&current), spec = in_pixels(wanted);
  if (!screen_configure(&spec, error)) {
    display_close();
    return false;
  }
  if (app_has_window()) window_picture_size(&window_pixels[0], &window_pixels[1]);
  resize_window(&wanted);
  show_title();
  return true;
}

void display_close(void) {
  root_reset(LIFETIME_CONTEXT);
  objects_collect();
  close_context();
}

void display_show(void) {
  if (!app_has_window()) return;
  window_show();
  if (app.options->fullscreen) window_toggle_fullscreen();
}

const DisplaySettings *display_settings(void) { return &current; }

bool display_apply(const DisplaySettings *settings, Error *error) {
  ScreenSpec before = wanted_screen(&current), after = wanted_screen(settings);
  bool resizes = after.width != before.width || after.height != before.height;
  bool keeps_screen = !resizes || (app_has_window() && window_is_fullscreen());
  ScreenSpec spec = keeps_screen ? *screen_spec() : in_pixels(after);
  spec.samples = after.samples;
  spec.accumulates = after.accumulates;
  if (!screen_configure(&spec, error)) return false;
  if (resizes) resize_window(&after);
  bool retitles = strcmp(settings->title, current.title) != 0;
  current = *settings;
  if (retitles) show_title();
  return true;
}

void display_forget_sketch(void) {
  current = (DisplaySettings){0};
  Error error;
  if (!display_apply(&current, &error)) log_warning(NULL, 0, "%s", error.message);
  show_title();
}

void display_size(double *width, double *height) {
  const ScreenSpec *spec = screen_spec();
  *width = fmax(round(spec->width / (double)spec->density), 1);
  *height = fmax(round(spec->height / (double)spec->density), 1);
}

static bool follow_window(void) {
  bool refused = resize_refused_at > 0 && clock_now() > resize_refused_at;
  ScreenSpec before = *screen_spec(), spec = before;
  window_picture_size(&spec.width, &spec.height);
  spec.density = window_density();
  bool unchanged =
      spec.width == window_pixels[0] && spec.height == window_pixels[1] && spec.density == before.density;
  if ((unchanged && !refused) || spec.width < 1 || spec.height < 1) return false;
  resize_refused_at = 0;
  window_pixels[0] = spec.width;
  window_pixels[1] = spec.height;
  Error error;
  if (!screen_configure(&spec, &error))
    log_warning(NULL, 0, "the picture cannot follow the window: %s", error.message);
  return screen_spec()->width != before.width || screen_spec()->height != before.height;
}

bool display_poll(void) {
  if (!app_has_window()) return false;
  size_t count;
  const Event *events = window_poll(&count);
  for (const Event *event = events; count > 0; count--, event++) {
    if (event->kind == EVENT_DROP)
      loop_drop(event->paths);
    else if (!inspector_take_event(event))
      input_apply(&app.input, event);
  }
  if (window_wants_close()) app_quit(0);
  return follow_window();
}

void display_present(void) {
  if (!app_has_window()) {
    gpu_finish(); // else a driver queues frames without end
    return;
  }
  inspector_offer_parameters();
  inspector_lay_out(overlay_free_height());
  const Panel *panel = inspector_panel();
  Texture *picture = panel && panel->picture ? panel->picture(screen_picture()) : screen_picture();
  int width, height;
  window_pixel_size(&width, &height);
  present_picture(overlay_draw(picture), width, height);
  inspector_render();
  window_swap();
  objects_collect(); // the inspector makes garbage while no frames run
}
