#include "sound/samples.h"

#include "base/log.h"
#include "base/text.h"
#include "formats/video/ffmpeg.h"
#include "formats/video/media_info.h"
#include "os/converted.h"
#include "os/descriptor.h"
#include "os/filesystem.h"
#include "os/monitor.h"
#include "os/signals.h"
#include "os/task.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>

enum { CHUNK = 32768, READ_AHEAD = 600 * SAMPLE_RATE, FIRST_PART = 30 * SAMPLE_RATE };

// An encoder's padding makes a track a little longer than its sound.
static const double SHORTFALL = 0.25;
static const float LOUDEST = 16;

struct Samples {
  int shares, file, channels;
  uint64_t identity;
  ARRAY(uint64_t) marks;
  _Atomic int64_t ready, wanted;
  atomic_bool is_complete;
  Monitor *monitor;
  Task *task;
  // These are the task's.
  Process ffmpeg;
  char *path;
  double promised; // seconds; infinite for a file that is known to be cut
  Error failure;
};

static Samples *samples_in_file(int file, int channels, int64_t length) {
  static uint64_t made;
  Samples *samples = memory_new(1, sizeof *samples);
  *samples =
      (Samples){1, file, channels, ++made, .ready = length, .is_complete = true, .monitor = monitor_new()};
  return samples;
}

Samples *samples_new(int64_t length, Error *error) {
  int file = descriptor_open_temporary();
  if (file < 0) {
    error_set(error, "cannot make a temporary file for sound: %s", strerror(errno));
    return NULL;
  }
  return samples_in_file(file, 2, length);
}

bool samples_write(Samples *samples, int64_t first, size_t count, const Stereo *in, Error *error) {
  return descriptor_write_all_at(samples->file, first * (int64_t)sizeof *in, in, count * sizeof *in) ||
         error_set(error, "cannot write a temporary file for sound: %s", strerror(errno));
}

static void announce(Samples *samples, size_t more, bool is_last) {
  monitor_enter(samples->monitor);
  samples->ready += (int64_t)more;
  samples->is_complete = is_last;
  monitor_wake(samples->monitor);
  while (!is_last && samples->ready - READ_AHEAD > samples->wanted && !task_is_cancelled())
    monitor_wait(samples->monitor);
  monitor_leave(samples->monitor);
}

// Returns whether there is more.
static bool decode_chunk(Samples *samples, Stereo *chunk) {
  Error error = {0};
  size_t bytes = 0, most = CHUNK * sizeof *chunk;
  ptrdiff_t moved = 0;
  while (bytes < most &&
         (moved = process_read_some(&samples->ffmpeg, (char *)chunk + bytes, most - bytes, true, &error)) > 0)
    bytes += (size_t)moved;
  size_t count = bytes / sizeof *chunk;
  for (float *value = *chunk; value < (float *)(chunk + count); value++)
    if (!(fabsf(*value) <= LOUDEST)) *value = 0;
  if (!samples_write(samples, samples->ready, count, chunk, &error)) {
    error_at(&samples->failure, samples->path, 0, "%s", error.message);
    return false;
  }
  announce(samples, count, false);
  if (moved < 0 && samples->ready == 0) {
    error_set(&error, "it holds no sound that can be decoded");
    ffmpeg_blame_file(&samples->ffmpeg, samples->path, &error);
    samples->failure = error;
  }
  return moved > 0;
}

static void decode(void *argument) {
  Samples *samples = argument;
  Stereo *chunk = memory_new(CHUNK, sizeof *chunk);
  while (decode_chunk(samples, chunk)) continue;
  free(chunk);
  bool is_short =
      samples->ffmpeg.has_failed || (double)samples->ready / SAMPLE_RATE < samples->promised - SHORTFALL;
  process_kill(&samples->ffmpeg);
  if (samples->ready > 0 && samples->failure.message[0])
    log_warning(samples->path, 0, "only a part of it plays: %s", samples->failure.message);
  else if (samples->ready > 0 && is_short && !task_is_cancelled())
    media_warn_of_damage(samples->path);
  announce(samples, 0, true);
}

// Left alone, ffmpeg would make a mono sound 3 dB quieter in each channel, and let a surround mix clip.
static bool start_decoder(Samples *samples, const MediaInfo *info, Error *error) {
  CommandLine line = {0};
  ffmpeg_add(&line, "ffmpeg -nostdin -loglevel error %s", info->picture.is_present ? "-copyts" : "");
  ffmpeg_add_input(&line, samples->path);
  Text filters = {0};
  if (info->picture.is_present)
    text_addf(&filters, "asetpts=PTS-(%.6f)/TB,aresample=async=1:first_pts=0,", info->picture.start);
  text_add(&filters, info->channels == 1 ? "pan=stereo|c0=c0|c1=c0," : "");
  ffmpeg_add(&line,
             "-map 0:%d -af %saresample=%d:rematrix_maxval=1,aformat=sample_fmts=flt:channel_layouts=stereo "
             "-f f32le pipe:1",
             info->sound.index, filters.chars, SAMPLE_RATE);
  free(filters.chars);
  return ffmpeg_start(&samples->ffmpeg, &line, true, error) ||
         error_at(error, samples->path, 0, "%s", error->message);
}

static Samples *load_converted(const char *path) {
  for (int channels = 1; channels <= 2; channels++) {
    int file = converted_open(path, channels == 1 ? CONVERTED_MONO : CONVERTED_STEREO);
    FileStatus status;
    if (file >= 0 && descriptor_status(file, &status))
      return samples_in_file(file, channels, status.size / (int64_t)sizeof(Stereo));
  }
  return NULL;
}

Samples *samples_load(const char *path, Error *error) {
  Samples *converted = load_converted(path);
  if (converted) return converted;
  MediaInfo info;
  if (!media_info_read(&info, path, error) ||
      !(info.sound.is_present || error_at(error, path, 0, "it holds no sound")))
    return NULL;
  Samples *samples = samples_new(0, error);
  if (!samples) return NULL;
  samples->path = string_copy(path);
  samples->channels = info.channels == 1 ? 1 : 2;
  samples->promised = info.is_cut ? INFINITY : info.sound.is_duration_sure ? info.sound.duration : 0;
  if (info.picture.is_present && samples->promised > 0)
    samples->promised += info.sound.start - info.picture.start;
  if (start_decoder(samples, &info, error)) {
    samples->is_complete = false;
    samples->task = task_start(decode, samples);
    if (samples_reach(samples, FIRST_PART, true) > 0) return samples;
    *error = samples->failure;
  }
  samples_let_go(samples);
  return NULL;
}

Samples *samples_share(Samples *samples) {
  if (samples) samples->shares++;
  return samples;
}

void samples_let_go(Samples *samples) {
  if (!samples || --samples->shares > 0) return;
  if (samples->task) {
    task_cancel(samples->task);
    monitor_wake(samples->monitor);
    task_finish(samples->task);
  }
  monitor_free(samples->monitor);
  descriptor_close(samples->file);
  ARRAY_FREE(samples->marks);
  free(samples->path);
  free(samples);
}

uint64_t samples_identity(const Samples *samples) { return samples->identity; }

int samples_channels(const Samples *samples) { return samples->channels; }

int64_t samples_reach(Samples *samples, int64_t count, bool waits) {
  if (!samples->is_complete) {
    monitor_enter(samples->monitor);
    if (count > samples->wanted) samples->wanted = count;
    while (waits && !samples->is_complete && samples->ready < count && !signals_want_exit())
      monitor_wait(samples->monitor);
    monitor_leave(samples->monitor);
  }
  return samples->is_complete ? samples->ready : INT64_MAX;
}

void samples_read(const Samples *samples, int64_t first, size_t count, Stereo *out) {
  memset(out, 0, count * sizeof *out);
  int64_t start = first > 0 ? first : 0, end = first + (int64_t)count, ready = samples->ready;
  if (end > ready) end = ready;
  if (start < end)
    descriptor_read_at(samples->file, start * (int64_t)sizeof *out, out + (start - first),
                       (size_t)(end - start) * sizeof *out);
}

uint64_t *samples_mark(Samples *samples, size_t block) {
  while (samples->marks.count <= block) ARRAY_PUSH(samples->marks, 0);
  return &samples->marks.items[block];
}
