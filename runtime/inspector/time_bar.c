#include "inspector/time_bar.h"

#include "base/log.h"
#include "base/root.h"
#include "inspector/refresh.h"
#include "inspector/ui/ui.h"
#include "inspector/ui/ui_dock.h"
#include "inspector/ui/ui_timeline.h"
#include "playback/history.h"
#include "playback/playback.h"
#include "playback/seek.h"
#include "playback/take.h"
#include "playback/take_file.h"

#include <math.h>
#include <stdio.h>

static const char *const SPEED_NAMES[] = {"0.1×", "0.25×", "0.5×", "1×", "2×", "4×", NULL};
static const double SPEEDS[] = {0.1, 0.25, 0.5, 1, 2, 4};
static const float SPEED_WIDTH = 3.2F;
static const double SHORTEST_TIMELINE = 10, USUAL_LOOP = 3; // seconds

typedef ARRAY(double) Times;

static struct {
  double end; // it holds still under a drag
  bool is_dragged;
  int sought;
  // The range that is being dragged in the lane, which becomes the loop when it is let go.
  double anchor, range[2];
  bool sets_range;
} bar;
ROOT_STATE(bar, LIFETIME_FILES, NULL)

// Past the end of the take, the frames that a seek would make.
static double new_step(void) { return app.options->fps > 0 ? 1 / app.options->fps : USUAL_STEP; }

static double time_of(int frame) {
  int last = take_length() - 1;
  if (last < 0) return frame * new_step();
  return take_frame(frame < last ? frame : last).time + fmax(frame - last, 0) * new_step();
}

// The frame that is nearest to that time.
static int frame_at(double time) {
  int low = 0, high = (int)fmax(take_length() - 1, 0);
  if (time >= time_of(high))
    return high + (int)fmin(round((time - time_of(high)) / new_step()), INT32_MAX / 2);
  while (high - low > 1) {
    int middle = low + (high - low) / 2;
    *(time_of(middle) <= time ? &low : &high) = middle;
  }
  return time - time_of(low) <= time_of(high) - time ? low : high;
}

static void request_seek(int frame) {
  playback.sought = frame;
  playback.requests[REQUEST_SEEK] = 1;
}

// The playhead is where the user has put it, though the state may still be on its way there.
static int shown_frame(void) {
  SeekProgress progress = seek_progress();
  int next = timeline_next_number();
  if (progress.is_under_way && !progress.is_replay) next = progress.target;
  if (playback.requests[REQUEST_SEEK]) next = playback.sought;
  return next > 0 ? next - 1 : 0;
}

static void start_loop(int first, int end) {
  if (end <= first) return;
  playback.loop.first = first;
  playback.loop.end = end;
  playback.paused = false;
  request_seek(first);
}

// It takes the recorded stretch ahead, or else the last few seconds.
static void toggle_loop(void) {
  if (playback.loop.end > 0)
    playback_end_loop();
  else if (shown_frame() + 1 < take_length())
    start_loop(shown_frame(), take_length());
  else
    start_loop(frame_at(time_of(take_length()) - USUAL_LOOP), take_length());
}

static void save_take(void) {
  char *name;
  Error error;
  if (!take_save(NULL, &name, &error)) {
    log_error(&error);
    app_notify("The take was not saved: %s", error.message);
    return;
  }
  log_info("saved %s", name);
  app_notify("saved %s", name);
  free(name);
}

static bool button(UiIcon icon, const char *name, bool lit, const char *tip) {
  bool clicked = ui_icon_button(icon, name, lit);
  ui_tooltip(tip);
  return clicked;
}

static void draw_speed(void) {
  int chosen = 0;
  for (int i = 0; SPEED_NAMES[i]; i++)
    if (SPEEDS[i] == playback.speed) chosen = i;
  chosen = ui_menu_button("Speed", SPEED_NAMES, chosen, SPEED_WIDTH);
  ui_tooltip("Speed");
  if (chosen >= 0) playback.speed = SPEEDS[chosen];
}

void time_bar_draw_controls(float reserved) {
  if (button(ICON_STEP_BACK, "Step back", false, "Step back one frame (Shift+F7)"))
    playback.requests[REQUEST_STEP_BACK]++;
  ui_same_line_for_icon();
  if (playback.paused ? button(ICON_PLAY, "Play", true, "Play (F6)")
                      : button(ICON_PAUSE, "Pause", false, "Pause (F6)"))
    playback.paused = !playback.paused;
  ui_same_line_for_icon();
  if (button(ICON_STEP, "Step", false, "Step one frame (F7)")) playback.requests[REQUEST_STEP]++;
  ui_same_line_for_icon();
  if (button(ICON_RESTART, "Restart", false, "Restart from the saved files, with a new recording (F5)"))
    playback.requests[REQUEST_RESTART]++;
  ui_same_line_from_right(reserved + SPEED_WIDTH);
  draw_speed();
}

static void draw_clock(float room) {
  char seconds[32], frame[32];
  snprintf(seconds, sizeof seconds, "%.2f s", time_of(shown_frame()));
  snprintf(frame, sizeof frame, "frame %d", shown_frame());
  ui_align_with_controls();
  ui_text(UI_PLAIN, seconds);
  room -= ui_text_width(seconds) + 0.5F;
  if (ui_text_width(frame) > room) snprintf(frame, sizeof frame, "#%d", shown_frame());
  if (ui_text_width(frame) > room) return;
  ui_same_line();
  ui_text(UI_DIM, frame);
  bool is_recorded =
      playback_is_recorded() || (seek_progress().is_under_way && shown_frame() + 1 < take_length());
  if (!is_recorded || ui_text_width("recorded") > room - ui_text_width(frame) - 0.5F) return;
  ui_same_line();
  ui_text(UI_ACCENT, "recorded");
  ui_tooltip("The input comes from the recording. A click or key in the picture takes over.");
}

static void draw_take_controls(void) {
  float width = 3 * ui_icon_width() - 0.4F;
  draw_clock(ui_room_width() - width - 0.5F);
  ui_same_line_from_right(width);
  ui_push_disabled(take_length() == 0);
  bool loops = playback.loop.end > 0;
  if (button(ICON_LOOP, "Loop", loops,
             loops ? "Stop looping" : "Loop the recorded stretch ahead, or else the last three seconds"))
    toggle_loop();
  ui_same_line();
  if (button(ICON_REPLAY, "Replay", seek_progress().is_replay,
             "Run the saved files from nothing, on the recorded input (Shift+F5)"))
    playback.requests[REQUEST_REPLAY] = 1;
  ui_same_line();
  if (button(ICON_SAVE, "Save take", false, "Save this performance as a take, for --take")) save_take();
  ui_pop_disabled();
}

static void follow_drag(UiGrip grip) {
  // The tip covers the clock, so it goes once the bar has been used.
  if (bar.sought == 0) ui_tooltip("Drag to rewind. Arrows mark saves, and dots mark checkpoints.");
  if (!grip.is_held) return;
  playback.paused = true;
  int frame = frame_at(grip.time) + 1;
  // The end of the recording is easy to land on, so that a drag can come back to the present.
  if (!app_is_stateless() && fabs(grip.time - time_of(take_length() - 1)) < grip.reach / 4)
    frame = take_length();
  if (grip.was_pressed || frame != bar.sought) request_seek(bar.sought = frame);
}

// A press on one end of the loop drags that end.
static void follow_lane(UiGrip grip, const double loop[2]) {
  if (grip.was_pressed) {
    int nearer = fabs(grip.time - loop[1]) < fabs(grip.time - loop[0]);
    bool is_on_end = playback.loop.end > 0 && fabs(grip.time - loop[nearer]) < grip.reach;
    bar.anchor = is_on_end ? loop[!nearer] : grip.time;
  }
  if (grip.was_released && bar.sets_range) start_loop(frame_at(bar.range[0]), frame_at(bar.range[1]));
  if (grip.was_released && !bar.sets_range) playback_end_loop();
  bar.sets_range = grip.is_held && grip.has_dragged;
  bar.range[0] = fmin(bar.anchor, grip.time);
  bar.range[1] = fmax(bar.anchor, grip.time);
  if (!grip.is_held) ui_tooltip("Drag here to set a loop, and click to clear it.");
}

static Times list_times(int (*frame)(size_t index)) {
  Times times = {0};
  for (size_t i = 0; frame(i) >= 0; i++) ARRAY_PUSH(times, time_of(frame(i)));
  return times;
}

void time_bar_draw_timeline(void) {
  double recorded = time_of((int)fmax(take_length() - 1, 0));
  if (!bar.is_dragged) bar.end = SHORTEST_TIMELINE;
  while (!bar.is_dragged && bar.end < fmax(recorded, time_of(playback.loop.end)) - new_step()) bar.end *= 2;
  Times checkpoints = list_times(history_checkpoint_frame), saves = list_times(history_save_frame);
  UiTimeline timeline = {.end = bar.end,
                         .now = time_of(shown_frame()),
                         .recorded = recorded,
                         .loop = {time_of(playback.loop.first), time_of(playback.loop.end)},
                         .checkpoints = checkpoints.items,
                         .checkpoint_count = checkpoints.count,
                         .saves = saves.items,
                         .save_count = saves.count};
  if (bar.sets_range) memcpy(timeline.loop, bar.range, sizeof bar.range);
  ui_push_disabled(take_length() == 0);
  UiGrip playhead = ui_timeline("Time", &timeline);
  follow_drag(playhead);
  UiGrip lane = ui_loop_lane("Loop range", &timeline);
  follow_lane(lane, timeline.loop);
  ui_pop_disabled();
  bar.is_dragged = playhead.is_held || lane.is_held;
  ARRAY_FREE(checkpoints);
  ARRAY_FREE(saves);
  draw_take_controls();
}
