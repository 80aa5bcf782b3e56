#include "export/recorder.h"

#include "base/memory.h"
#include "gpu/readback.h"
#include "os/clock.h"
#include "os/signals.h"
#include "os/task.h"
#include "render/pixels.h"

enum { FRAMES_IN_FLIGHT = 3 };

static const double POLL_SECONDS = 0.02;

typedef struct {
  Readback readback;
  int number;
  bool has_additive_color;
} FrameInFlight;

// What the writing thread works on.
typedef struct {
  Video *video;
  const FrameInFlight *frame;
  const uint8_t *pixels;
  uint8_t *straight; // room for a frame, where the video is transparent
  bool failed, is_finished;
  Error error;
} Job;

struct Recorder {
  VideoSpec spec;
  FrameInFlight frames[FRAMES_IN_FLIGHT];
  int count;
  Task *writer; // NULL when idle
  Job job;
};

static void write_frame(void *argument) {
  Job *job = argument;
  if (job->straight)
    pixels_straighten(job->straight, job->pixels, job->frame->readback.size / 4,
                      job->frame->has_additive_color);
  job->failed =
      !video_write(job->video, job->straight ? job->straight : job->pixels, job->frame->number, &job->error);
}

static void write_end(void *argument) {
  Job *job = argument;
  job->failed = !video_finish(job->video, &job->error);
  job->is_finished = true;
}

static bool await_writer(Recorder *recorder, Error *error) {
  if (!recorder->writer) return true;
  while (!task_wait(recorder->writer, POLL_SECONDS))
    if (signals_want_exit() && !recorder->spec.is_live) task_cancel(recorder->writer);
  task_finish(recorder->writer);
  recorder->writer = NULL;
  if (recorder->job.failed) *error = recorder->job.error;
  return !recorder->job.failed;
}

static bool send_frame(Recorder *recorder, int index, Error *error) {
  FrameInFlight *frame = &recorder->frames[index % FRAMES_IN_FLIGHT];
  const uint8_t *pixels = readback_map(&frame->readback, error);
  if (!pixels || !await_writer(recorder, error)) return false;
  recorder->job.frame = frame;
  recorder->job.pixels = pixels;
  recorder->writer = task_start(write_frame, &recorder->job);
  return true;
}

Recorder *recorder_open(const VideoSpec *spec, Error *error) {
  Video *video = video_open(spec, error);
  if (!video) return NULL;
  Recorder *recorder = memory_new(1, sizeof *recorder);
  recorder->spec = *spec;
  recorder->job.video = video;
  if (spec->transparent) recorder->job.straight = memory_new((size_t)spec->width * (size_t)spec->height, 4);
  return recorder;
}

bool recorder_add(Recorder *recorder, Texture *picture, int number, Error *error) {
  const VideoSpec *spec = &recorder->spec;
  if (!video_check_size(spec, picture->spec.width, picture->spec.height, error)) return false;
  int index = recorder->count++;
  FrameInFlight *frame = &recorder->frames[index % FRAMES_IN_FLIGHT];
  readback_start(&frame->readback, picture);
  frame->number = number;
  frame->has_additive_color = picture->has_additive_color;
  return index == 0 || send_frame(recorder, index - 1, error);
}

bool recorder_finish(Recorder *recorder, Error *error) {
  if (recorder->count > 0 && !send_frame(recorder, recorder->count - 1, error)) return false;
  if (!await_writer(recorder, error)) return false;
  recorder->writer = task_start(write_end, &recorder->job);
  return await_writer(recorder, error);
}

bool recorder_rescue(Recorder *recorder) {
  while (recorder_is_busy(recorder)) clock_wait(POLL_SECONDS);
  Job *job = &recorder->job;
  if (!job->frame || job->failed) return false;
  if (!job->is_finished) write_end(job);
  return !job->failed;
}

bool recorder_is_busy(const Recorder *recorder) {
  return recorder->writer && !task_is_done(recorder->writer);
}

void recorder_close(Recorder *recorder) {
  if (recorder->writer) {
    task_cancel(recorder->writer);
    task_finish(recorder->writer);
  }
  video_close(recorder->job.video);
  for (int i = 0; i < FRAMES_IN_FLIGHT; i++) readback_close(&recorder->frames[i].readback);
  free(recorder->job.straight);
  free(recorder);
}
