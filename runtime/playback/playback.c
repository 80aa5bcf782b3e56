#include "playback/playback.h"

#include "base/root.h"
#include "debug/cost.h"
#include "os/clock.h"
#include "render/screen.h"
#include "session/display.h"

#include <math.h>

// A run with no window keeps a calendar of its own, so that it repeats: from noon on 1 January 2024, in UTC.
enum { FIXED_DATE = 1704110400 };

Playback playback;
ROOT_STATE(playback, LIFETIME_CONTEXT, NULL)

static void add_date(Frame *frame) {
  double start = app_has_window() ? 0 : FIXED_DATE, since = app_has_window() ? clock_date() : frame->time;
  struct tm parts = clock_local_date(start + floor(since));
  frame->unix_time = start + since;
  frame->date[0] = parts.tm_year + 1900;
  frame->date[1] = parts.tm_mon + 1;
  frame->date[2] = parts.tm_mday;
  frame->date[3] = parts.tm_hour * 3600 + parts.tm_min * 60 + parts.tm_sec + fmod(since, 1);
}

static Frame complete(Frame frame) {
  if (frame.phase != PHASE_TOP_LEVEL) frame.input = playback.input;
  add_date(&frame);
  frame.pixels[0] = screen_spec()->width;
  frame.pixels[1] = screen_spec()->height;
  frame.density = screen_spec()->density;
  return frame;
}

bool playback_open(const Options *options, const Client *sketch_client, Error *error) {
  if (!app_open(options, sketch_client, error)) return false;
  playback.speed = 1;
  playback_restart();
  display_show();
  return true;
}

void playback_restart(void) {
  Frame frame = complete((Frame){.phase = PHASE_TOP_LEVEL});
  app_frame(&frame);
}

static bool draw(Frame frame) {
  frame = complete(frame);
  cost_begin_frame(frame.phase == PHASE_STEP && !playback.paused);
  bool good = app_frame(&frame);
  cost_end_frame(good);
  return good;
}

bool playback_step(double elapsed) {
  timeline_set_elapsed(elapsed);
  bool good = draw(timeline_next());
  input_consume(&playback.input);
  if (good) timeline_advance();
  return good;
}

void playback_redraw(void) {
  if (timeline_next_number() > 0) draw(timeline_shown());
}

Answer playback_eval(const char *code, EvalStyle style) {
  Frame frame = complete(timeline_next());
  return app_eval(&frame, code, style);
}
