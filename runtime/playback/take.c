#include "playback/take.h"

#include "base/log.h"
#include "base/root.h"
#include "controllers/readings.h"
#include "os/clock.h"
#include "os/originals.h"
#include "playback/playback.h"
#include "tuning/automation.h"

#include <math.h>

static struct {
  Frame top_level;
  TakeFrames frames;
} take;

static void release(void) { take_frames_free(&take.frames); }
ROOT_STATE(take, LIFETIME_FILES, release)

static TakeFrame logged(const Frame *frame) {
  TakeFrame entry = {.step = frame->step,
                     .time = frame->time,
                     .unix_time = frame->unix_time,
                     .pixels = {frame->pixels[0], frame->pixels[1]},
                     .density = frame->density,
                     .input = frame->input};
  memcpy(entry.date, frame->date, sizeof entry.date);
  return entry;
}

static int enlarged(double pixels) {
  return (int)lround(pixels * app.options->scale) * app.options->supersample;
}

static Frame frame_of(const TakeFrame *entry, Phase phase, int number) {
  Frame frame = {.phase = phase,
                 .number = number,
                 .is_recorded = true,
                 .time = entry->time,
                 .step = entry->step,
                 .input = entry->input,
                 .unix_time = entry->unix_time,
                 .pixels = {enlarged(entry->pixels[0]), enlarged(entry->pixels[1])},
                 .density = (float)(entry->density * app.options->scale * app.options->supersample)};
  memcpy(frame.date, entry->date, sizeof frame.date);
  return frame;
}

// os.date must tell the time of day that the performer saw.
static void take_zone_of(const TakeFrame *entry) {
  struct tm here = clock_local_date(floor(entry->unix_time));
  double days = (entry->date[0] - here.tm_year - 1900) * 372 + (entry->date[1] - here.tm_mon - 1) * 31 +
                entry->date[2] - here.tm_mday;
  double ahead = fmax(fmin(days, 1), -1) * 86400 + floor(entry->date[3]) -
                 (here.tm_hour * 3600 + here.tm_min * 60 + here.tm_sec);
  if (ahead != 0) clock_fix_zone(clock_seconds_east(entry->unix_time) + (int)ahead);
}

void take_begin(const Frame *top_level) {
  const Take *played = app.options->played;
  take_frames_free(&take.frames);
  take.top_level = *top_level;
  automation_restart(played ? &played->tracks : &(ParameterTracks){0});
  readings_begin(played ? &played->readings : NULL);
  if (!played) return;
  take.top_level = frame_of(&played->start, PHASE_TOP_LEVEL, 0);
  take.frames = take_frames_copy(&played->frames);
  take_zone_of(&played->start);
}

Frame take_top_level(void) { return take.top_level; }

int take_length(void) { return take.frames.count; }

Frame take_frame(int number) { return frame_of(take_frames_get(&take.frames, number), PHASE_STEP, number); }

void take_append(const Frame *frame) {
  TakeFrame entry = logged(frame);
  take_frames_append(&take.frames, &entry);
}

void take_truncate(int length) {
  if (length >= take.frames.count) return;
  take_frames_truncate(&take.frames, length);
  readings_truncate(length);
  automation_truncate(length);
}

// Under a loop the change is for the whole stretch, or it would be gone at the next turn.
static void record_tuning(int number) {
  bool loops = playback.loop.end > 0 && playback.loop.first < number;
  automation_record(loops ? playback.loop.first : number);
}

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
  copy->start = logged(&take.top_level);
  copy->frames = take_frames_copy(&take.frames);
  copy->tracks = automation_copy();
  copy->readings = reading_log_copy(readings_log());
  reading_log_truncate(&copy->readings, take.frames.count);
}
