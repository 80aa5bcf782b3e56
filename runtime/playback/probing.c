#include "playback/probing.h"

#include "base/root.h"
#include "playback/history.h"
#include "playback/playback.h"
#include "playback/take.h"
#include "tuning/automation.h"

// The last frame that made a picture.
typedef struct {
  Frame frame;
  unsigned tunings; // automation_tunings, as of the last step
} Shown;

static struct {
  const ProbeRequest *request;
  void (*take)(ProbeReport report);
  Shown shown;
} probing;
ROOT_STATE(probing, LIFETIME_CONTEXT, NULL)

void probing_await_frame(const ProbeRequest *request, void (*take)(ProbeReport report)) {
  probing.request = request;
  probing.take = take;
}

bool probing_run_frame(const Frame *frame) {
  const ProbeRequest *request = frame->phase == PHASE_STEP && !frame->is_unseen ? probing.request : NULL;
  if (request) probe_begin(request);
  bool good = app_frame(frame);
  if (good) probing.shown.frame = *frame;
  if (frame->phase == PHASE_STEP) probing.shown.tunings = automation_tunings();
  if (!request) return good;
  probing.request = NULL;
  probing.take(probe_end());
  return good;
}

// Returns why some draws are missing, or NULL.
static const char *watch_frame(Frame frame) {
  frame.is_replayed = frame.is_unseen = true;
  probe_hold(false);
  bool good = app_frame(&frame);
  probe_hold(true);
  return good ? NULL : "the frame stopped with an error";
}

// Stops before the frame, with the parameters as they are now if they have been moved since.
static bool go_back(int frame, bool was_tuned) {
  history_restore(history_find(frame));
  while (timeline_next_number() < frame) {
    if (history_has_save_at(timeline_next_number())) app_reload_again();
    if (!playback_catch_up(false) && !(app_reload_again() && playback_catch_up(false))) return false;
  }
  take_tune(frame + was_tuned);
  app_reload_again();
  return true;
}

// The picture may be of a redraw, which has all that was changed while paused, but leaves out the draws that
// would move the sketch on. Those come from running the frame itself again.
static const char *watch_shown_frame(int frame, bool was_tuned) {
  bool is_redrawn = probing.shown.frame.phase == PHASE_REDRAW && probing.shown.frame.number == frame;
  bool is_stateless = app_is_stateless(), can_go_back = !is_stateless && history_find(frame) >= 0;
  const char *gap = NULL;
  if (is_redrawn || !can_go_back) {
    Frame again = is_redrawn ? probing.shown.frame : take_frame(frame);
    again.phase = PHASE_REDRAW;
    app_reload_again();
    gap = watch_frame(again);
    probe_start_earlier();
  }
  if (is_stateless || gap) return gap;
  if (can_go_back && go_back(frame, was_tuned)) return watch_frame(take_frame(frame));
  return "feedback passes and the draws of update() need the history, which lacks this frame";
}

ProbeReport probing_repeat_frame(const ProbeRequest *request) {
  int next = timeline_next_number();
  take_tune(next);
  Change change = history_change();
  Shown shown = probing.shown;
  bool was_broken = playback.is_broken;
  Checkpoint *present = checkpoint_take();
  probe_begin(request);
  probe_hold(true);
  const char *gap = next == 0 ? NULL : watch_shown_frame(next - 1, shown.tunings != automation_tunings());
  ProbeReport report = probe_end();
  report.gap = gap;
  history_put_back(present, change);
  checkpoint_free(present);
  playback.is_broken = was_broken;
  probing.shown = shown;
  take_tune(next);
  return report;
}
