#include "commands/loop.h"

#include "base/log.h"
#include "commands/control.h"
#include "commands/drop.h"
#include "export/live_recording.h"
#include "inspector/inspector.h"
#include "inspector/overlay.h"
#include "inspector/panel_check.h"
#include "os/atomic_file.h"
#include "os/clock.h"
#include "session/app.h"
#include "session/display.h"
#include "tuning/parameters.h"
#include "window/window.h"

#include <math.h>

static const double IDLE_PERIOD = 1.0 / 30, LONGEST_STEP = 0.25;

static int frames_run;
static double last_frame_at; // 0 after a pause
static double next_frame_at;
static bool changed; // by a save, a resize or the inspector, since the window was last painted
static bool stopped; // by a fault in the last frame

static unsigned requests[LOOP_REQUEST_KINDS];

void loop_request(LoopRequest request) { requests[request]++; }

static bool take_request(LoopRequest request) { return requests[request] > 0 && requests[request]--; }

static bool take_key(const char *name) { return input_take_press(&app.input, input_button(name)); }

static void save_screenshot(void) {
  char path[ATOMIC_FILE_NUMBERED_BYTES];
  atomic_file_find_free_name(path, "png");
  Error error;
  if (app_screenshot(path, &error))
    log_info("saved %s", path);
  else
    log_error(&error);
}

static void restart(void) {
  app_restart();
  changed = true;
  next_frame_at = 0;
  if (app.paused) loop_step_once();
}

void loop_drop(const char *const *paths) {
  last_frame_at = next_frame_at = 0; // the running sketch's clock stands still during the trial
  if (!drop_open(paths)) return;
  changed = true;
  app.paused = false;
}

// A sketch that a fault has stopped runs no frame that could see the key.
static void obey_escape(void) {
  static const char QUESTION[] =
      "Tuned parameters are not saved to source. Press Esc again to quit without them.";
  if (app.reads_escape && !stopped) input_leave_presses(&app.input, input_button("escape"));
  while (take_key("escape")) {
    if (parameters_any_unsaved() && !overlay_is_showing(QUESTION))
      overlay_notify("%s", QUESTION);
    else
      app_quit(0);
  }
}

static void take_events(void) {
  changed |= display_poll();
  obey_escape();
}

static void obey_keys(void) {
  while (take_request(LOOP_REDRAW)) changed = true;
  while (take_key("f6")) app.paused = !app.paused;
  if (take_key("f2")) check_panel_examine();
  if (take_key("f5") || take_request(LOOP_RESTART)) restart();
  if (take_key("f7") || take_request(LOOP_STEP)) loop_step_once();
  if (take_key("f9")) live_recording_toggle();
  if (take_key("f11")) window_toggle_fullscreen();
  if (take_key("f12")) save_screenshot();
}

// The clock that a sketch follows stands still meanwhile.
static void reload(void) {
  double start = clock_now();
  if (!app_reload()) return;
  changed = true;
  if (last_frame_at > 0) last_frame_at += clock_now() - start;
}

static void step(double elapsed) {
  stopped = !app_step(elapsed);
  if (app.options->quit_after && ++frames_run == app.options->quit_after) app_quit(app_fault(0) ? 1 : 0);
}

static void record(void) {
  live_recording_update();
  const char *news = live_recording_take_news();
  if (news) overlay_notify("%s", news);
}

static void present(void) {
  display_present();
  changed = false;
}

static bool needs_painting(void) {
  return changed || overlay_needs_painting() || inspector_needs_painting() ||
         (app_has_window() && window_is_damaged());
}

void loop_step_once(void) {
  app.paused = true;
  last_frame_at = 0;
  take_events();
  if (app_should_quit()) return;
  reload();
  step(APP_USUAL_STEP * app.speed);
  record();
  present();
}

// With vsync the swap does the waiting, and this limit, a little quicker than the display, is never reached.
static double frame_period(void) {
  if (stopped && !app.options->quit_after) return IDLE_PERIOD;
  if (app.options->no_vsync && (app.options->fps == 0 || app.speed >= 1)) return 0;
  if (app.options->fps > 0) return 1 / (app.options->fps * fmin(app.speed, 1));
  return window_refresh_rate() > 0 ? 0.9 / window_refresh_rate() : APP_USUAL_STEP;
}

static void run_frame(void) {
  reload();
  double now = clock_now();
  bool was_stopped = stopped;
  step(last_frame_at > 0 ? fmin(now - last_frame_at, LONGEST_STEP) * app.speed : 0);
  // A fixed step keeps its length at any speed.
  for (int done = 1; app.options->fps > 0 && done < app.speed && !stopped && !app_should_quit(); done++)
    step(0);
  last_frame_at = stopped ? 0 : now;
  if (!stopped || !was_stopped || needs_painting()) present();
  next_frame_at = fmax((next_frame_at > 0 ? next_frame_at : now) + frame_period(), clock_now());
}

// With no window there is nothing to show, and saves wait for the next step.
static void stand_still(void) {
  last_frame_at = next_frame_at = 0;
  if (!app_has_window() || window_is_minimized()) return;
  reload();
  if (changed) app_redraw();
  if (needs_painting()) present();
}

static double longest_rest(void) {
  return inspector_needs_painting() && !window_is_minimized() ? APP_USUAL_STEP : IDLE_PERIOD;
}

// Returns the time to leave until the next turn: never long, so that a slow --fps still answers keys.
static double take_turn(void) {
  take_events();
  obey_keys();
  if (app_should_quit()) return 0;
  if (app.paused || (app_has_window() && window_is_minimized())) {
    stand_still();
    return longest_rest();
  }
  if (clock_now() >= next_frame_at)
    run_frame();
  else if (needs_painting())
    present();
  return fmin(next_frame_at - clock_now(), longest_rest());
}

void loop_run(void) {
  app.paused = app.options->headless && app.options->control;
  while (!app_should_quit()) {
    double patience = take_turn();
    record();
    if (!app_should_quit()) (app.options->control ? control_serve : clock_sleep)(patience);
  }
  live_recording_stop();
  if (app_has_window()) parameters_report_unsaved();
}
