#include "export/soundtrack.h"

#include "os/atomic_file.h"

enum { CHUNK = 2048 };

static bool make_track(Soundtrack *soundtrack, Error *error) {
  return soundtrack->samples || (soundtrack->samples = samples_new(INT64_MAX, error));
}

// `pace` is NULL for exact samples from `start`, which is a time of the sketch's; otherwise that is a real
// one.
static bool extend(Soundtrack *soundtrack, const Pace *pace, double start, int64_t length, Error *error) {
  mixer_set_voices(&soundtrack->mixer, playing_voices());
  int64_t time = samples_in(start) - soundtrack->length;
  if (soundtrack->mixer.channels.count == 0 && length > soundtrack->length) soundtrack->length = length;
  while (soundtrack->length < length) {
    Stereo chunk[CHUNK];
    int64_t first = soundtrack->length;
    size_t count = length - first < CHUNK ? (size_t)(length - first) : CHUNK;
    if (pace)
      mixer_follow(&soundtrack->mixer, *pace, start + (double)first / SAMPLE_RATE, count, chunk);
    else
      mixer_render(&soundtrack->mixer, time + first, count, chunk);
    soundtrack->length += (int64_t)count;
    if (!make_track(soundtrack, error) || !samples_write(soundtrack->samples, first, count, chunk, error))
      return false;
  }
  return true;
}

bool soundtrack_add(Soundtrack *soundtrack, double time, int64_t length, Error *error) {
  return extend(soundtrack, NULL, time, length, error);
}

bool soundtrack_follow(Soundtrack *soundtrack, Pace pace, double began_at, int64_t length, Error *error) {
  return extend(soundtrack, &pace, began_at, length, error);
}

bool soundtrack_expect_sound(Soundtrack *soundtrack, Error *error) {
  for (const Sound *sound = NULL; (sound = objects_next(&SOUND_TYPE, sound));)
    if (sound->origin == SOUND_OF_FILE) return make_track(soundtrack, error);
  return true;
}

static bool send_samples(const Samples *samples, int64_t length, Process *ffmpeg, Error *error) {
  for (int64_t first = 0; first < length; first += CHUNK) {
    Stereo chunk[CHUNK];
    size_t count = length - first < CHUNK ? (size_t)(length - first) : CHUNK;
    samples_read(samples, first, count, chunk);
    if (!process_write(ffmpeg, chunk, count * sizeof *chunk, error)) return false;
  }
  return process_finish(ffmpeg, error);
}

bool soundtrack_dub(const Soundtrack *soundtrack, const VideoSpec *video, double seconds, Error *error) {
  if (!soundtrack->samples) return true;
  AtomicFile dubbed;
  Process ffmpeg;
  bool done = atomic_file_open(&dubbed, video->path, error) &&
              video_start_dubbing(&ffmpeg, video, SAMPLE_RATE, dubbed.path, error) &&
              send_samples(soundtrack->samples, samples_in(seconds), &ffmpeg, error) &&
              atomic_file_commit(&dubbed, error);
  atomic_file_close(&dubbed);
  return done || error_at(error, video->name, 0, "cannot add its sound: %s", error->message);
}

void soundtrack_close(Soundtrack *soundtrack) {
  mixer_close(&soundtrack->mixer);
  samples_let_go(soundtrack->samples);
  *soundtrack = (Soundtrack){0};
}
