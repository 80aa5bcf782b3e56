#include "app/display.h"

#include "app/app.h"
#include "app/overlay.h"
#include "base/log.h"
#include "base/path.h"
#include "draw/screen.h"
#include "gpu/device.h"
#include "gpu/target.h"
#include "platform/clock.h"
#include "platform/headless.h"
#include "platform/window.h"

#include <math.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, DEFAULT_SAMPLES = 4 };

static DisplaySettings current;
static int window_pixels[2]; // as last seen, since a window takes its time over a new size

static bool has_window(void) { return !app.options->headless; }

static int first_given(int option, int setting, int fallback) {
  if (option) return option;
  return setting ? setting : fallback;
}

// The command line overrides the sketch.
static ScreenSpec wanted_screen(const DisplaySettings *settings) {
  const Options *options = app.options;
  return (ScreenSpec){first_given(options->width, settings->width, DEFAULT_WIDTH),
                      first_given(options->height, settings->height, DEFAULT_HEIGHT),
                      first_given(options->samples, settings->samples, DEFAULT_SAMPLES), 1,
                      options->transparent};
}

static ScreenSpec in_pixels(ScreenSpec spec) {
  if (!has_window()) return spec;
  spec.density = window_density();
  spec.width = (int)lroundf((float)spec.width * spec.density);
  spec.height = (int)lroundf((float)spec.height * spec.density);
  return spec;
}

static void show_title(void) {
  if (!has_window()) return;
  char *title = current.title[0] ? string_copy(current.title)
                                 : string_format("%s - Luster", app.options->files.items[0]);
  window_set_title(title);
  free(title);
}

static void close_context(void) { (has_window() ? window_close : headless_close)(); }

bool display_open(Error *error) {
  current = (DisplaySettings){0};
  ScreenSpec spec = wanted_screen(&current);
  GlLoader loader = has_window()
                        ? window_open(spec.width, spec.height, !app.options->no_vsync, &app.input, error)
                        : headless_open(error);
  if (!loader) return false;
  if (!gpu_open(loader, error)) {
    close_context();
    return false;
  }
  spec = in_pixels(spec);
  if (!screen_configure(&spec, error)) {
    display_close();
    return false;
  }
  if (has_window()) window_pixel_size(&window_pixels[0], &window_pixels[1]);
  show_title();
  return true;
}

void display_close(void) {
  screen_close();
  gpu_close();
  close_context();
}

void display_show(void) {
  if (!has_window()) return;
  window_show();
  if (app.options->fullscreen) window_toggle_fullscreen();
}

const DisplaySettings *display_settings(void) { return &current; }

bool display_apply(const DisplaySettings *settings, Error *error) {
  ScreenSpec before = wanted_screen(&current), after = wanted_screen(settings);
  bool resizes = after.width != before.width || after.height != before.height;
  ScreenSpec spec = resizes ? in_pixels(after) : *screen_spec();
  spec.samples = after.samples;
  if (!screen_configure(&spec, error)) return false;
  if (resizes && has_window()) window_set_size(after.width, after.height);
  if (resizes) window_pixels[0] = 0;
  bool retitles = strcmp(settings->title, current.title) != 0;
  current = *settings;
  if (retitles) show_title();
  return true;
}

void display_size(double *width, double *height) {
  const ScreenSpec *spec = screen_spec();
  *width = fmax(round(spec->width / (double)spec->density), 1);
  *height = fmax(round(spec->height / (double)spec->density), 1);
}

static void follow_window(void) {
  ScreenSpec spec = *screen_spec();
  window_pixel_size(&spec.width, &spec.height);
  spec.density = window_density();
  bool unchanged = spec.width == window_pixels[0] && spec.height == window_pixels[1] &&
                   spec.density == screen_spec()->density;
  if (unchanged || spec.width < 1 || spec.height < 1) return;
  window_pixels[0] = spec.width;
  window_pixels[1] = spec.height;
  Error error;
  if (!screen_configure(&spec, &error))
    log_warning(NULL, 0, "the picture cannot follow the window: %s", error.message);
}

void display_poll(double patience) {
  if (!has_window()) {
    clock_sleep(patience);
    return;
  }
  window_poll(patience);
  follow_window();
  if (window_wants_close()) app_quit(0);
}

void display_present(void) {
  if (!has_window()) {
    gpu_finish(); // else a driver queues frames without end
    return;
  }
  const ScreenSpec *spec = screen_spec();
  Texture *picture = app_fault(0) ? overlay_draw() : screen_picture();
  target_present(picture, window_pixels[0] ? window_pixels[0] : spec->width,
                 window_pixels[0] ? window_pixels[1] : spec->height);
  window_swap();
}
