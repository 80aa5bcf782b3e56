#include "playback/timeline.h"

#include "base/root.h"
#include "session/app.h"

#include <math.h>

static struct {
  int number;
  double time;    // it already counts one more step of the last length
  double elapsed; // that length, or 0 while it is not measured
  double furthest_time;
  bool is_scrubbed;
  // What has really run, whatever the seeks, which gives a frame number to any time.
  struct {
    double frames, seconds;
  } played;
} timeline;
ROOT_STATE(timeline, LIFETIME_RUN, NULL)

static double step(void) {
  if (app.options->fps > 0) return 1 / app.options->fps;
  return timeline.elapsed > 0 ? timeline.elapsed : USUAL_STEP;
}

Frame timeline_next(void) {
  return (Frame){.phase = PHASE_STEP, .number = timeline.number, .time = timeline.time, .step = step()};
}

Frame timeline_shown(void) {
  return (Frame){.phase = PHASE_REDRAW,
                 .number = timeline.number > 0 ? timeline.number - 1 : 0,
                 .time = fmax(timeline.time - step(), 0),
                 .step = step()};
}

int timeline_next_number(void) { return timeline.number; }

void timeline_set_elapsed(double elapsed) {
  if (app.options->fps > 0 || timeline.number == 0 || elapsed <= 0) return;
  timeline.time += elapsed - step();
  timeline.elapsed = elapsed;
}

// A fixed step's time comes from the number, so that no error builds up.
static void move_past(int shown_number, double shown_time) {
  timeline.number = shown_number + 1;
  timeline.time = app.options->fps > 0 ? timeline.number / app.options->fps : shown_time + step();
}

void timeline_advance(void) {
  timeline.furthest_time = fmax(timeline.furthest_time, timeline.time);
  timeline.is_scrubbed = false;
  timeline.played.frames++;
  timeline.played.seconds += step();
  move_past(timeline.number, timeline.time);
}

void timeline_skip_to(int number) {
  timeline.number = number;
  timeline.time = number / app.options->fps;
}

bool timeline_seek(double time) {
  if (timeline.number == 0) return false;
  double before = timeline.time;
  double rate = app.options->fps > 0 ? app.options->fps : timeline.played.frames / timeline.played.seconds;
  move_past((int)fmin(round(time * rate), INT32_MAX / 2), time);
  timeline.is_scrubbed = true;
  return timeline.time != before;
}

double timeline_furthest_time(void) { return timeline.furthest_time; }

bool timeline_is_scrubbed(void) { return timeline.is_scrubbed; }
