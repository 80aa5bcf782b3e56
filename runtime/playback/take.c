#include "playback/take.h"

#include "base/log.h"
#include "base/root.h"
#include "os/clock.h"
#include "os/originals.h"
#include "playback/playback.h"
#include "tuning/automation.h"

#include <math.h>

static struct {
  Frame top_level;
  Moments moments;
} take;

static void release(void) { moments_free(&take.moments); }
ROOT_STATE(take, LIFETIME_FILES, release)

static Moment moment_of(const Frame *frame) {
  Moment moment = {.step = frame->step,
                   .time = frame->time,
                   .unix_time = frame->unix_time,
                   .pixels = {frame->pixels[0], frame->pixels[1]},
                   .density = frame->density,
                   .input = frame->input};
  memcpy(moment.date, frame->date, sizeof moment.date);
  return moment;
}

static int enlarged(double pixels) {
  return (int)lround(pixels * app.options->scale) * app.options->supersample;
}

static Frame frame_of(const Moment *moment, Phase phase, int number) {
  Frame frame = {.phase = phase,
                 .number = number,
                 .time = moment->time,
                 .step = moment->step,
                 .input = moment->input,
                 .unix_time = moment->unix_time,
                 .pixels = {enlarged(moment->pixels[0]), enlarged(moment->pixels[1])},
                 .density = (float)(moment->density * app.options->scale * app.options->supersample)};
  memcpy(frame.date, moment->date, sizeof frame.date);
  return frame;
}

// os.date must tell the time of day that the performer saw.
static void take_zone_of(const Moment *moment) {
  struct tm here = clock_local_date(floor(moment->unix_time));
  double days = (moment->date[0] - here.tm_year - 1900) * 372 + (moment->date[1] - here.tm_mon - 1) * 31 +
                moment->date[2] - here.tm_mday;
  double ahead = fmax(fmin(days, 1), -1) * 86400 + floor(moment->date[3]) -
                 (here.tm_hour * 3600 + here.tm_min * 60 + here.tm_sec);
  if (ahead != 0) clock_fix_zone((int)(here.tm_gmtoff + (long)ahead));
}

void take_begin(const Frame *top_level) {
  const Take *played = app.options->played;
  moments_free(&take.moments);
  take.top_level = *top_level;
  automation_restart(played ? &played->tracks : &(Tracks){0});
  if (!played) return;
  take.top_level = frame_of(&played->start, PHASE_TOP_LEVEL, 0);
  take.moments = moments_copy(&played->moments);
  take_zone_of(&played->start);
}

Frame take_top_level(void) { return take.top_level; }

int take_length(void) { return take.moments.count; }

Frame take_frame(int number) { return frame_of(moments_get(&take.moments, number), PHASE_STEP, number); }

void take_append(const Frame *frame) {
  Moment moment = moment_of(frame);
  moments_append(&take.moments, &moment);
}

void take_truncate(int length) {
  if (length >= take.moments.count) return;
  moments_truncate(&take.moments, length);
  automation_truncate(length);
}

size_t take_bytes(void) {
  return take.moments.bytes.capacity + take.moments.blocks.capacity * sizeof(size_t);
}

static void record_tuning(int number) { automation_record(number, number); }

void take_tune(int number) {
  if (app.options->take && number == 0) originals_add(app.options->take); // a restart forgets them
  record_tuning(number);
  automation_play(number);
  Error error;
  while (app.options->command == COMMAND_RUN && automation_take_mismatch(&error))
    log_warning(app.options->take, error.line, "%s", error.message);
}

void take_copy(Take *copy) {
  record_tuning(timeline_next_number());
  copy->start = moment_of(&take.top_level);
  copy->moments = moments_copy(&take.moments);
  copy->tracks = automation_copy();
}
