#include "app/loop.h"

#include "app/app.h"
#include "app/control.h"
#include "app/display.h"
#include "base/log.h"
#include "base/path.h"
#include "draw/screen.h"
#include "platform/clock.h"
#include "platform/window.h"

#include <math.h>

static const double IDLE_PERIOD = 1.0 / 30, LONGEST_STEP = 0.25;

static int frames_run;
static double last_frame_at; // 0 after a pause

static bool has_window(void) { return !app.options->headless; }

static bool take_key(const char *name) {
  bool *pressed = &app.input.pressed[input_button(name)], was_pressed = *pressed;
  *pressed = false;
  return was_pressed;
}

static void save_screenshot(void) {
  char *path = NULL;
  for (int number = 1; !path || path_is_file(path); number++) {
    free(path);
    path = string_format("luster-%03d.png", number);
  }
  Error error;
  if (app_screenshot(path, &error))
    log_info("saved %s", path);
  else
    log_error(&error);
  free(path);
}

// Returns whether the picture may now differ.
static bool obey_keys(void) {
  if (take_key("escape")) app_quit(0);
  if (take_key("f6")) app.paused = !app.paused;
  if (take_key("f7")) loop_step_once();
  if (take_key("f11")) window_toggle_fullscreen();
  if (take_key("f12")) save_screenshot();
  if (!take_key("f5")) return false;
  app_restart();
  if (app.paused) loop_step_once();
  return true;
}

// The clock that a sketch follows stands still meanwhile.
static bool reload(void) {
  double start = clock_now();
  bool changed = app_reload();
  if (changed && last_frame_at > 0) last_frame_at += clock_now() - start;
  return changed;
}

static bool step(double elapsed) {
  bool good = app_step(elapsed);
  if (++frames_run == app.options->quit_after) app_quit(app_fault(0) ? 1 : 0);
  return good;
}

void loop_step_once(void) {
  app.paused = true;
  display_poll(0);
  reload();
  step(1.0 / 60);
  display_present();
}

// With vsync the swap does the waiting, and this limit, a little quicker than the display, is never reached.
static double frame_period(void) {
  if (app.options->no_vsync) return 0;
  if (app.options->fps > 0) return 1 / app.options->fps;
  return window_refresh_rate() > 0 ? 0.9 / window_refresh_rate() : 1.0 / 60;
}

// Returns the time to leave until the next turn.
static double run_frame(bool changed) {
  changed |= reload();
  double now = clock_now();
  bool good = step(last_frame_at > 0 ? fmin(now - last_frame_at, LONGEST_STEP) : 0);
  bool was_running = last_frame_at > 0;
  last_frame_at = good ? now : 0;
  if (good || changed || was_running || frames_run == 1 || (has_window() && window_is_damaged()))
    display_present();
  return good || app.options->quit_after ? frame_period() : IDLE_PERIOD;
}

// With no window there is nothing to show, and saves wait for the next step.
static double stand_still(bool changed) {
  last_frame_at = 0;
  if (!has_window() || window_is_minimized()) return IDLE_PERIOD;
  changed |= reload();
  if (changed) app_redraw();
  if (changed || window_is_damaged()) display_present();
  return IDLE_PERIOD;
}

static double take_turn(void) {
  ScreenSpec before = *screen_spec();
  display_poll(0);
  bool changed =
      obey_keys() || before.width != screen_spec()->width || before.height != screen_spec()->height;
  if (app_should_quit()) return 0;
  return app.paused || (has_window() && window_is_minimized()) ? stand_still(changed) : run_frame(changed);
}

// In slices, so that a slow --fps still answers keys and signals.
static void wait_until(double moment) {
  do {
    double patience = fmin(moment - clock_now(), IDLE_PERIOD);
    if (app.options->control)
      control_serve(patience);
    else
      clock_sleep(patience);
    if (moment - clock_now() < IDLE_PERIOD || !has_window()) continue;
    display_poll(0);
    if (app.input.pressed[input_button("escape")]) return;
  } while (clock_now() < moment && !app_should_quit());
}

void loop_run(void) {
  app.paused = app.options->headless && app.options->control;
  for (double next = clock_now(); !app_should_quit();) {
    double period = take_turn();
    next = fmax(next + period, clock_now());
    if (!app_should_quit()) wait_until(next);
  }
}
