#include "commands/loop.h"

#include "base/log.h"
#include "base/root.h"
#include "commands/control.h"
#include "commands/drop.h"
#include "export/live_recording.h"
#include "gpu/device.h"
#include "gpu/present.h"
#include "inspector/inspector.h"
#include "inspector/overlay.h"
#include "inspector/panel_check.h"
#include "inspector/panel_parameters.h"
#include "os/atomic_file.h"
#include "os/clock.h"
#include "playback/playback.h"
#include "render/screen.h"
#include "session/display.h"
#include "session/run.h"
#include "tuning/parameters.h"
#include "window/window.h"

#include <math.h>

static const double IDLE_PERIOD = 1.0 / 30, LONGEST_STEP = 0.25;

static struct {
  int frames_run;
  double last_frame_at; // 0 after a pause
  double next_frame_at;
  bool changed; // by a save, a resize or the inspector, since the window was last painted
  bool stopped; // by a fault in the last frame
} loop;
ROOT_STATE(loop, LIFETIME_CONTEXT, NULL)

static bool take_request(PlaybackRequest kind) {
  return playback.requests[kind] > 0 && playback.requests[kind]--;
}

static bool take_key(const char *name) { return input_take_press(&playback.input, input_button(name)); }

static void save_screenshot(void) {
  char path[ATOMIC_FILE_NUMBERED_BYTES];
  atomic_file_find_free_name(path, "png");
  Error error;
  if (app_screenshot(path, &error))
    log_info("saved %s", path);
  else
    log_error(&error);
}

void loop_restart(void) {
  playback_restart();
  loop.changed = true;
  loop.next_frame_at = 0;
}

static void take_drop(const char *const *paths) {
  loop.last_frame_at = loop.next_frame_at = 0; // the running sketch's clock stands still during the trial
  if (!drop_switch(paths)) return;
  loop_restart();
  log_info("opened %s", paths[0]);
  playback.paused = false;
}

static void poll_window(void) {
  size_t count;
  const Event *events = window_poll(&count);
  for (const Event *event = events; count > 0; count--, event++) {
    if (event->kind == EVENT_DROP)
      take_drop(event->paths);
    else if (!inspector_take_event(event))
      input_apply(&playback.input, event);
  }
  if (window_wants_close()) app_quit(0);
  loop.changed |= display_follow_window(clock_now());
}

// A sketch that a fault has stopped runs no frame that could see the key.
static void obey_escape(void) {
  static const char QUESTION[] =
      "Tuned parameters are not saved to source. Press Esc again to quit without them.";
  if (run_reads_escape() && !loop.stopped) input_leave_presses(&playback.input, input_button("escape"));
  while (take_key("escape")) {
    if (parameters_any_unsaved() && !overlay_is_showing(QUESTION))
      overlay_notify("%s", QUESTION);
    else
      app_quit(0);
  }
}

static void take_events(void) {
  if (app_has_window()) poll_window();
  obey_escape();
}

static void obey_keys(void) {
  while (take_request(REQUEST_REDRAW)) loop.changed = true;
  while (take_key("f6")) playback.paused = !playback.paused;
  if (take_key("f2")) check_panel_start();
  if (take_key("f5") || take_request(REQUEST_RESTART)) {
    loop_restart();
    if (playback.paused) loop_step_once(); // else there is no picture to see
  }
  if (take_key("f7") || take_request(REQUEST_STEP)) loop_step_once();
  if (take_key("f9")) live_recording_toggle();
  if (take_key("f11")) window_toggle_fullscreen();
  if (take_key("f12")) save_screenshot();
}

// The clock that a sketch follows stands still meanwhile.
static void reload(void) {
  double start = clock_now();
  if (!app_reload()) return;
  loop.changed = true;
  if (loop.last_frame_at > 0) loop.last_frame_at += clock_now() - start;
}

static void step(double elapsed) {
  loop.stopped = !playback_step(elapsed);
  if (app.options->quit_after && ++loop.frames_run == app.options->quit_after) app_quit(app_fault(0) ? 1 : 0);
}

static void record(void) {
  live_recording_update();
  const char *news = live_recording_take_news();
  if (news) overlay_notify("%s", news);
}

void loop_present(void) {
  loop.changed = false;
  if (!app_has_window()) {
    gpu_finish(); // else a driver queues frames without end
    return;
  }
  parameters_panel_offer();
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

static bool needs_painting(void) {
  return loop.changed || overlay_needs_painting() || inspector_needs_painting() ||
         (app_has_window() && window_is_damaged());
}

void loop_step_once(void) {
  playback.paused = true;
  loop.last_frame_at = 0;
  take_events();
  if (app_should_quit()) return;
  reload();
  step(USUAL_STEP * playback.speed);
  record();
  loop_present();
}

// With vsync the swap does the waiting, and this limit, a little quicker than the display, is never reached.
static double frame_period(void) {
  if (loop.stopped && !app.options->quit_after) return IDLE_PERIOD;
  if (app.options->no_vsync && (app.options->fps == 0 || playback.speed >= 1)) return 0;
  if (app.options->fps > 0) return 1 / (app.options->fps * fmin(playback.speed, 1));
  return window_refresh_rate() > 0 ? 0.9 / window_refresh_rate() : USUAL_STEP;
}

static void run_frame(void) {
  reload();
  double now = clock_now();
  bool was_stopped = loop.stopped;
  step(loop.last_frame_at > 0 ? fmin(now - loop.last_frame_at, LONGEST_STEP) * playback.speed : 0);
  // A fixed step keeps its length at any speed.
  for (int done = 1; app.options->fps > 0 && done < playback.speed && !loop.stopped && !app_should_quit();
       done++)
    step(0);
  loop.last_frame_at = loop.stopped ? 0 : now;
  if (!loop.stopped || !was_stopped || needs_painting()) loop_present();
  loop.next_frame_at =
      fmax((loop.next_frame_at > 0 ? loop.next_frame_at : now) + frame_period(), clock_now());
}

// With no window there is nothing to show, and saves wait for the next step.
static void stand_still(void) {
  loop.last_frame_at = loop.next_frame_at = 0;
  if (!app_has_window() || window_is_minimized()) return;
  reload();
  if (loop.changed) playback_redraw();
  if (needs_painting()) loop_present();
}

static double longest_rest(void) {
  return inspector_needs_painting() && !window_is_minimized() ? USUAL_STEP : IDLE_PERIOD;
}

// Returns the time to leave until the next turn: never long, so that a slow --fps still answers keys.
static double take_turn(void) {
  take_events();
  obey_keys();
  if (app_should_quit()) return 0;
  if (playback.paused || (app_has_window() && window_is_minimized())) {
    stand_still();
    return longest_rest();
  }
  if (clock_now() >= loop.next_frame_at)
    run_frame();
  else if (needs_painting())
    loop_present();
  return fmin(loop.next_frame_at - clock_now(), longest_rest());
}

void loop_run(void) {
  playback.paused = app.options->headless && app.options->control;
  while (!app_should_quit()) {
    double patience = take_turn();
    record();
    if (!app_should_quit()) (app.options->control ? control_serve : clock_sleep)(patience);
  }
  live_recording_stop();
  inspector_close();
  if (app_has_window()) parameters_report_unsaved();
}
