#include "commands/loop.h"

#include "base/log.h"
#include "base/root.h"
#include "commands/control.h"
#include "commands/drop.h"
#include "commands/pointer.h"
#include "controllers/midi.h"
#include "controllers/osc.h"
#include "export/live_recording.h"
#include "gpu/device.h"
#include "gpu/present.h"
#include "inspector/inspector.h"
#include "inspector/overlay.h"
#include "inspector/panel_check.h"
#include "inspector/panel_parameters.h"
#include "os/atomic_file.h"
#include "os/clock.h"
#include "playback/history.h"
#include "playback/pacing.h"
#include "playback/playback.h"
#include "playback/seek.h"
#include "render/screen.h"
#include "session/display.h"
#include "session/run.h"
#include "sound/microphone.h"
#include "tuning/parameters.h"
#include "window/window.h"

#include <math.h>

static const double IDLE_PERIOD = 1.0 / 30, LONGEST_STEP = 0.25;
// How long a seek runs before the window is painted and its events are taken.
static const double SEEK_STAGE = 0.1;
// How long frames may run unshown, to catch up with their sound.
static const double CATCHING_UP = 0.1;

static struct {
  int frames_run;
  double last_frame_at; // 0 after a pause
  double next_frame_at;
  bool changed;      // by a save, a resize or the inspector, since the window was last painted
  bool is_unpainted; // the picture or the time bar has moved, but needs no redraw
  bool stopped;      // by a fault in the last frame
  bool is_shifted;   // the inspector may keep Shift from the sketch's input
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

void loop_obey_restart(void) {
  if (playback.wants_restart) loop_restart();
}

static void take_drop(const char *const *paths) {
  loop.last_frame_at = loop.next_frame_at = 0; // the running sketch's clock stands still during the trial
  if (!drop_switch(paths)) return;
  loop_restart();
  log_info("opened %s", paths[0]);
  playback.paused = false;
}

// Shift may be up again by the time that keys are obeyed, so these are told apart as they come.
static bool take_time_key(const Event *event) {
  bool presses = event->kind == EVENT_PRESS, repeats = event->kind == EVENT_REPEAT;
  if ((presses || event->kind == EVENT_RELEASE) && event->button == input_button("shift"))
    loop.is_shifted = presses;
  if (event->button == input_button("f7") && (repeats || (presses && loop.is_shifted))) {
    unsigned *count = &playback.requests[loop.is_shifted ? REQUEST_STEP_BACK : REQUEST_STEP];
    if (presses || *count == 0) ++*count;
    return true;
  }
  if (!presses || !loop.is_shifted || event->button != input_button("f5")) return false;
  playback.requests[REQUEST_REPLAY] = 1;
  return true;
}

static void poll_window(void) {
  size_t count;
  const Event *events = window_poll(run_reads_gamepads(), &count);
  for (const Event *event = events; count > 0; count--, event++) {
    if (event->kind == EVENT_DROP)
      take_drop(event->paths);
    else if (!take_time_key(event) && !inspector_take_event(event) && !pointer_take_event(event))
      playback_take_event(event, false);
  }
  if (window_wants_close()) app_quit(0);
  if (playback.is_live && !seek_progress().is_under_way) loop.changed |= display_follow_window(clock_now());
}

// A sketch that a fault has stopped runs no frame that could see the key.
static void obey_escape(void) {
  static const char QUESTION[] =
      "Tuned parameters are not saved to source. Press Esc again to quit without them.";
  if (seek_progress().is_under_way && take_key("escape")) {
    if (seek_progress().is_replay) overlay_notify("The replay was cancelled.");
    seek_cancel();
    loop.is_unpainted = true;
  }
  if ((run_reads_escape() && !loop.stopped) || !window_can_close())
    input_leave_presses(&playback.input, input_button("escape"));
  while (take_key("escape")) {
    if (parameters_any_unsaved() && !overlay_is_showing(QUESTION))
      overlay_notify("%s", QUESTION);
    else
      app_quit(0);
  }
}

static void take_events(void) {
  if (app_has_window()) poll_window();
  pointer_update();
  obey_escape();
  loop.is_unpainted |= midi_poll();
  osc_poll();
}

// A request that comes during a seek counts from that seek's target.
static void obey_seeks(void) {
  SeekProgress progress = seek_progress();
  int from = progress.is_under_way ? progress.target : timeline_next_number();
  unsigned *requests = playback.requests;
  if (requests[REQUEST_SEEK] || (requests[REQUEST_STEP_BACK] && from > 1)) {
    seek_begin(requests[REQUEST_SEEK] ? playback.sought
                                      : (int)fmax(from - (double)requests[REQUEST_STEP_BACK], 1));
  } else if (requests[REQUEST_REPLAY]) {
    seek_begin_replay();
  }
  playback.paused |= requests[REQUEST_STEP_BACK] > 0;
  requests[REQUEST_SEEK] = requests[REQUEST_STEP_BACK] = requests[REQUEST_REPLAY] = 0;
}

static void obey_keys(void) {
  loop_obey_restart();
  obey_seeks();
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

// The clock that a sketch follows stands still meanwhile, unless that would make its sound stumble.
static void reload(void) {
  double start = clock_now();
  seek_before_mending();
  if (!playback_reload(false)) return;
  loop.changed = true;
  if (loop.last_frame_at > 0 && !pacing_has_sound()) loop.last_frame_at += clock_now() - start;
}

static void step(double elapsed) {
  loop.stopped = !playback_step(elapsed);
  pointer_update();
  loop_obey_restart();
  if (app.options->quit_after && ++loop.frames_run == app.options->quit_after) app_quit(app_fault(0) ? 1 : 0);
}

static SeekResult advance_seek(Error *error) {
  pacing_stop();
  SeekResult result = seek_advance(SEEK_STAGE, error);
  loop.stopped = playback.is_broken;
  loop.changed = false; // what was redrawn for belongs to another moment
  loop.is_unpainted = true;
  loop_obey_restart();
  return result;
}

static bool finish_seek(Error *error) {
  int target = seek_progress().target;
  SeekResult result;
  while ((result = advance_seek(error)) == SEEK_UNDER_WAY) {
    loop_present();
    take_events();
    if (app_should_quit()) seek_cancel();
    if (!seek_progress().is_under_way)
      return error_set(error, "it was cancelled on the way to frame %d", target);
  }
  loop.last_frame_at = loop.next_frame_at = 0;
  return result == SEEK_ARRIVED;
}

static void report_failed_seek(const Error *error) {
  log_error(error);
  if (!playback.is_broken) overlay_notify("Note: %s", error->message);
}

static bool ends_turn(void) { return playback.loop.end > 0 && timeline_next_number() == playback.loop.end; }

bool loop_seek(int frame, Error *error) {
  playback.paused = true;
  seek_begin(frame);
  return finish_seek(error);
}

bool loop_repeat(int first, int end, Error *error) {
  playback.loop.first = first;
  playback.loop.end = end;
  seek_begin(first);
  return finish_seek(error);
}

bool loop_replay(Error *error) {
  seek_begin_replay();
  return finish_seek(error);
}

static void tend_media(void) {
  if (loop.last_frame_at == 0 || playback.paused || seek_progress().is_under_way) pacing_stop();
  microphones_rest();
  live_recording_update(pacing_follow());
  const char *news = live_recording_take_news();
  if (news) overlay_notify("%s", news);
}

void loop_present(void) {
  loop.changed = loop.is_unpainted = false;
  const char *notice = app_take_notice();
  if (notice) overlay_notify("%s", notice);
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
  return loop.changed || loop.is_unpainted || app.has_notice || overlay_needs_painting() ||
         inspector_needs_painting() || (app_has_window() && window_is_damaged());
}

// Much of a frame's drawing is done only when it is shown.
static void present_frame(void) {
  double start = clock_now();
  loop_present();
  history_add_work(clock_now() - start);
}

void loop_step_once(void) {
  Error error;
  if (seek_progress().is_under_way && !finish_seek(&error)) return;
  playback.paused = true;
  loop.last_frame_at = 0;
  take_events();
  if (app_should_quit()) return;
  reload();
  step(USUAL_STEP * playback.speed);
  tend_media();
  present_frame();
  if (ends_turn() && !loop_repeat(playback.loop.first, playback.loop.end, &error)) report_failed_seek(&error);
}

// With vsync the swap does the waiting, and this limit, a little quicker than the display, is never reached.
static double frame_period(void) {
  if (loop.stopped && !app.options->quit_after) return IDLE_PERIOD;
  if (app.options->no_vsync && (app.options->fps == 0 || playback.speed >= 1)) return 0;
  if (app.options->fps > 0) return 1 / (app.options->fps * fmin(playback.speed, 1));
  return window_refresh_rate() > 0 ? 0.9 / window_refresh_rate() : USUAL_STEP;
}

static bool can_go_on(void) { return !loop.stopped && !ends_turn() && !app_should_quit(); }

// The next turn would cut a stroke short, and play the recording in its place.
static void end_turn(bool was_live) {
  if (was_live && app_has_window() && memchr(playback.input.down, true, sizeof playback.input.down)) {
    playback_end_loop();
    overlay_notify("The loop has ended, since you were still holding a button or key.");
  } else {
    seek_begin(playback.loop.first);
  }
}

// Sound cannot wait for frames whose steps are fixed or recorded, so as many of them run as the clock calls
// for.
static void keep_up(double elapsed) {
  pacing_add_time(elapsed);
  for (double end = clock_now() + CATCHING_UP, length; (length = pacing_take_step()) > 0;) {
    step(length);
    if (!can_go_on() || clock_now() > end) break;
  }
}

static void advance(double now) {
  bool sounds = pacing_has_sound();
  double elapsed =
      loop.last_frame_at > 0
          ? fmin(now - loop.last_frame_at, sounds ? PACE_LONGEST_STEP : LONGEST_STEP) * playback.speed
          : 0;
  if (sounds && (app.options->fps > 0 || playback_is_recorded())) {
    keep_up(elapsed);
    return;
  }
  step(elapsed);
  // A fixed step keeps its length at any speed.
  for (int done = 1; app.options->fps > 0 && done < playback.speed && can_go_on(); done++) step(0);
}

static void run_frame(void) {
  reload();
  bool was_live = !playback_is_recorded();
  double now = clock_now();
  bool was_stopped = loop.stopped;
  int number = timeline_next_number();
  advance(now);
  loop.last_frame_at = loop.stopped ? 0 : now;
  if (!loop.stopped || !was_stopped || needs_painting()) present_frame();
  // The sketch's clock stands still while the speaker opens, so the start of a song is not lost.
  if (!loop.stopped && timeline_next_number() != number && pacing_note_shown())
    loop.last_frame_at = clock_now();
  loop.next_frame_at =
      fmax((loop.next_frame_at > 0 ? loop.next_frame_at : now) + frame_period(), clock_now());
  history_add_work(fmax(loop.next_frame_at - clock_now(), 0));
  if (ends_turn()) end_turn(was_live);
}

// With no window there is nothing to show, and saves wait for the next step.
static void stand_still(void) {
  loop.last_frame_at = loop.next_frame_at = 0;
  if (!app_has_window() || window_is_minimized()) return;
  reload();
  if (loop.changed) playback_redraw();
  if (needs_painting()) loop_present();
}

// The turn that follows an arrival paints it, after any redraw that today's files call for.
static void go_on_seeking(void) {
  Error error;
  SeekResult result = advance_seek(&error);
  if (result == SEEK_UNDER_WAY) loop_present();
  if (result == SEEK_FAILED) report_failed_seek(&error);
  loop.last_frame_at = 0;
}

static double longest_rest(void) {
  return inspector_needs_painting() && !window_is_minimized() ? USUAL_STEP : IDLE_PERIOD;
}

// Returns the time to leave until the next turn: never long, so that a slow --fps still answers keys.
static double take_turn(void) {
  take_events();
  obey_keys();
  if (app_should_quit()) return 0;
  if (seek_progress().is_under_way) {
    go_on_seeking();
    return 0;
  }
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

double loop_turn(void) {
  double patience = take_turn();
  tend_media();
  return patience;
}

void loop_run(void) {
  playback.paused = app.options->headless && app.options->control;
  while (!app_should_quit()) {
    double patience = loop_turn();
    if (!app_should_quit()) (app.options->control ? control_serve : clock_wait)(patience);
  }
  live_recording_stop();
  inspector_close();
  if (app_has_window()) parameters_report_unsaved();
}
