#include "playback/take.h"

#include "base/root.h"
#include "formats/take/moments.h"

static struct {
  Moment start;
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

static Frame frame_of(const Moment *moment, Phase phase, int number) {
  Frame frame = {.phase = phase,
                 .number = number,
                 .time = moment->time,
                 .step = moment->step,
                 .input = moment->input,
                 .unix_time = moment->unix_time,
                 .pixels = {(int)moment->pixels[0], (int)moment->pixels[1]},
                 .density = (float)moment->density};
  memcpy(frame.date, moment->date, sizeof frame.date);
  return frame;
}

void take_begin(const Frame *top_level) {
  take.start = moment_of(top_level);
  moments_free(&take.moments);
}

Frame take_top_level(void) { return frame_of(&take.start, PHASE_TOP_LEVEL, 0); }

int take_length(void) { return take.moments.count; }

Frame take_frame(int number) { return frame_of(moments_get(&take.moments, number), PHASE_STEP, number); }

void take_append(const Frame *frame) {
  Moment moment = moment_of(frame);
  moments_append(&take.moments, &moment);
}

void take_truncate(int length) { moments_truncate(&take.moments, length); }

size_t take_bytes(void) {
  return take.moments.bytes.capacity + take.moments.blocks.capacity * sizeof(size_t);
}

void take_tune(int number) { (void)number; }
