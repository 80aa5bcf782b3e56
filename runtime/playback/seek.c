#include "playback/seek.h"

#include "base/root.h"
#include "gpu/device.h"
#include "os/clock.h"
#include "playback/history.h"
#include "playback/playback.h"
#include "playback/take.h"
#include "tuning/parameters.h"

// A drag of the time bar most often goes on to frames as near as this.
enum { NEARBY_FRAMES = 60 };

static struct {
  SeekProgress progress;
  bool has_new_files; // which have yet to be reported, whatever moment they are applied to
  // While it runs from nothing, with a history of its own.
  struct {
    Checkpoint *checkpoint;
    bool is_live, is_broken;
  } way_back;
} seek;

static void release(void) { checkpoint_free(seek.way_back.checkpoint); }
ROOT_STATE(seek, LIFETIME_RUN, release)

SeekProgress seek_progress(void) { return seek.progress; }

static void restore(int frame) {
  history_restore(frame);
  playback.is_broken = false;
}

static void settle(bool keep) {
  if (!seek.way_back.checkpoint) return;
  if (!keep) {
    checkpoint_restore(seek.way_back.checkpoint);
    playback.is_live = seek.way_back.is_live;
    playback.is_broken = seek.way_back.is_broken;
  }
  history_settle(keep);
  checkpoint_free(seek.way_back.checkpoint);
  seek.way_back.checkpoint = NULL;
}

static void start_over(void) {
  seek.way_back.checkpoint = checkpoint_take();
  seek.way_back.is_live = playback.is_live;
  seek.way_back.is_broken = playback.is_broken;
  history_set_aside();
  app_return_to_nothing();
  take_tune(0);
  Frame top_level = take_top_level();
  top_level.is_replayed = true;
  top_level.is_unseen = !seek.has_new_files;
  playback.is_broken = !app_start(&top_level);
}

static void set_out(int target) {
  if (!seek.progress.is_under_way) {
    take_tune(timeline_next_number());
    if (!playback.is_broken) history_keep_up();
    seek.has_new_files = app_is_behind();
  }
  seek.progress = (SeekProgress){.is_under_way = true, .target = target};
}

// Whether the present state is as good a start as that checkpoint.
static bool can_go_on(int target, int checkpoint) {
  int now = timeline_next_number();
  if (playback.is_broken || now > target || checkpoint > now) return false;
  return history_change() <= CHANGE_VALUES || checkpoint < 0 || (now == take_length() && target > now);
}

// Only the frame in view has to run. Those that an earlier seek made up would hide the user's input.
static void skip_towards(int target) {
  int kept = target > playback.frames_played ? target : playback.frames_played;
  if (kept < take_length()) take_truncate(kept);
  int first = target - 1 < take_length() ? target - 1 : take_length();
  timeline_skip_to(0);
  if (first > 0) {
    Frame before = take_frame(first - 1);
    timeline_move_past(&before);
  }
  history_note(CHANGE_CODE);
}

static bool can_skip(void) { return app_is_stateless() && !seek.way_back.checkpoint; }

void seek_begin(int frame) {
  if (seek.progress.is_replay || frame < timeline_next_number()) settle(false);
  set_out(frame);
  int checkpoint = history_find(frame);
  bool stays_live = timeline_next_number() == take_length() && frame >= take_length();
  if (can_skip())
    skip_towards(frame);
  else if (!can_go_on(frame, checkpoint))
    checkpoint >= 0 ? restore(checkpoint) : (settle(false), start_over());
  playback.is_live &= stays_live;
  seek.progress.from = timeline_next_number();
}

void seek_begin_replay(void) {
  if (seek.progress.is_replay) return;
  seek_cancel();
  set_out(timeline_next_number());
  seek.progress.is_replay = true;
  start_over();
}

static void arrive(void) {
  seek.progress = (SeekProgress){0};
  if (!playback_is_recorded()) playback_go_live();
  if (playback.loop.end > 0 && playback.loop.first == timeline_next_number() && !playback.is_broken)
    history_pin();
  playback_forget_late_evals();
  playback.requests[REQUEST_REDRAW] += playback_reload(!seek.has_new_files);
}

void seek_cancel(void) {
  if (!seek.progress.is_under_way) return;
  settle(false);
  arrive();
}

// Where a save's own checkpoint has been thinned out, today's files stand in for that save.
static bool run_recorded_frame(void) {
  int frame = timeline_next_number();
  if (seek.way_back.checkpoint) return !playback.is_broken && playback_catch_up(true);
  if (seek.progress.target - frame <= NEARBY_FRAMES) history_keep_dense();
  if (history_has_save_at(frame))
    playback_reload(true);
  else
    history_keep_up();
  return playback_catch_up(false) || (playback_reload(true) && playback_catch_up(false));
}

static bool run_frame(void) {
  int frame = timeline_next_number();
  if (frame < take_length()) return run_recorded_frame();
  if (frame == playback.frames_played || frame == seek.progress.from) playback_reload(!seek.has_new_files);
  if (!can_skip()) return playback_step(USUAL_STEP);
  playback_pass_frame(frame + 1 == seek.progress.target);
  return !playback.is_broken;
}

static SeekResult fail(Error *error) {
  const Fault *fault = NULL;
  for (size_t i = 0; app.client->fault(i); i++) fault = app.client->fault(i);
  Error cause = fault ? fault->error : (Error){.message = "it was interrupted"};
  error_at(error, cause.file, cause.line, "the %s %s frame %d: %s",
           seek.progress.is_replay ? "replay" : "seek",
           seek.way_back.checkpoint ? "was undone, since it failed at" : "stopped at", timeline_next_number(),
           cause.message);
  seek_cancel();
  return SEEK_FAILED;
}

SeekResult seek_advance(double seconds, Error *error) {
  double end = clock_now() + seconds;
  while (timeline_next_number() < seek.progress.target && !playback.wants_restart) {
    if (!run_frame()) return fail(error);
    double drawn = clock_now();
    gpu_finish(); // else a driver queues more frames than there is time for
    history_add_work(clock_now() - drawn);
    if (timeline_next_number() == seek.progress.target || (clock_now() < end && !app_should_quit())) continue;
    seek.progress.is_slow = true;
    return SEEK_UNDER_WAY;
  }
  if (playback.is_broken) return fail(error);
  settle(true);
  arrive();
  return SEEK_ARRIVED;
}

void seek_before_mending(void) {
  int frame = timeline_next_number(), checkpoint = history_find(frame);
  if (!playback.is_broken || !app.client->script || frame == 0 || checkpoint < 0) return;
  take_tune(frame);
  if (!app_is_behind() && !app_reload_assets() && !parameters_take_tuning()) return;
  restore(checkpoint);
  while (timeline_next_number() < frame && playback_catch_up(false)) continue;
  playback_repeat_late_evals();
}
