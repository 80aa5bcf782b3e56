#include "playback/timeline.h"

#include "base/root.h"
#include "session/app.h"

static struct {
  int number;
  double elapsed; // the length of the last step, or 0 while it is not measured
  double shown_time, shown_step;
  // A fixed step's time is counted from here, so that no error builds up. A take at another pace moves it.
  struct {
    int number;
    double time;
  } origin;
} timeline;
ROOT_STATE(timeline, LIFETIME_RUN, NULL)
ROOT_REWOUND(timeline)

static bool is_fixed(void) { return app.options->fps > 0; }

static double step(void) {
  if (is_fixed()) return 1 / app.options->fps;
  return timeline.elapsed > 0 ? timeline.elapsed : USUAL_STEP;
}

static double fixed_time(int number) {
  return timeline.origin.time + (number - timeline.origin.number) / app.options->fps;
}

Frame timeline_next(void) {
  Frame frame = {.phase = PHASE_STEP, .number = timeline.number, .step = step()};
  if (frame.number > 0) frame.time = is_fixed() ? fixed_time(frame.number) : timeline.shown_time + step();
  return frame;
}

Frame timeline_shown(void) {
  if (timeline.number == 0) return (Frame){.phase = PHASE_REDRAW, .step = step()};
  return (Frame){.phase = PHASE_REDRAW,
                 .number = timeline.number - 1,
                 .time = timeline.shown_time,
                 .step = timeline.shown_step};
}

int timeline_next_number(void) { return timeline.number; }

void timeline_set_elapsed(double elapsed) {
  if (timeline.number > 0 && elapsed > 0) timeline.elapsed = elapsed;
}

void timeline_move_past(const Frame *frame) {
  timeline.number = frame->number + 1;
  timeline.shown_time = frame->time;
  timeline.shown_step = timeline.elapsed = frame->step;
  if (!is_fixed() || frame->time == fixed_time(frame->number)) return;
  timeline.origin.number = frame->number;
  timeline.origin.time = frame->time;
}

void timeline_skip_to(int number) { timeline.number = number; }
