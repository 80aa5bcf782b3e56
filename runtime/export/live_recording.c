#include "export/live_recording.h"

#include "base/log.h"
#include "draw/resample.h"
#include "export/recorder.h"
#include "export/soundtrack.h"
#include "os/atomic_file.h"
#include "os/clock.h"
#include "os/signals.h"
#include "os/terminal.h"
#include "render/screen.h"

#include <stdio.h>

enum { TICKS_A_SECOND = 60 };

static struct {
  Recorder *recorder; // NULL when there is no clip
  AtomicFile file;
  Resampler resampler;
  VideoSpec spec;
  Soundtrack soundtrack;
  int width, height;
  double started_at;
  int last_tick;
  unsigned long last_picture;
  Error news;
  bool has_news;
} clip;

// As H.264 needs.
static int even(int size) { return size > 1 ? size - size % 2 : 2; }

static void rescue_clip(void) {
  Error ignored;
  if (clip.file.is_committed || !recorder_rescue(clip.recorder) || !atomic_file_commit(&clip.file, &ignored))
    return;
  char line[ATOMIC_FILE_NUMBERED_BYTES + sizeof "saved \n"];
  snprintf(line, sizeof line, "saved %s\n", clip.file.name);
  terminal_print_now(line);
}

static void discard_clip(void) {
  signals_on_sudden_exit(NULL);
  if (clip.recorder) recorder_close(clip.recorder);
  clip.recorder = NULL;
  resampler_close(&clip.resampler);
  soundtrack_close(&clip.soundtrack);
  atomic_file_close(&clip.file);
}

static void fail(Error *error) {
  error_at(error, clip.file.name, 0, "not recorded: %s", error->message);
  log_error(error);
  error_set(&clip.news, "%s: %s", error->file, error->message);
  clip.has_news = true;
  discard_clip();
}

// A clip has one size, so the picture of a window that has been resized is fitted into it.
static bool add_picture(int tick, Error *error) {
  Texture *picture = screen_picture();
  bool same_size = even(picture->spec.width) == clip.width && even(picture->spec.height) == clip.height;
  picture =
      (same_size ? resampler_crop : resampler_fit)(&clip.resampler, picture, clip.width, clip.height, error);
  clip.last_tick = tick;
  clip.last_picture = screen_picture_version();
  return picture && recorder_add(clip.recorder, picture, tick, error);
}

static int current_tick(void) { return (int)(live_recording_seconds() * TICKS_A_SECOND); }

static int next_tick(void) {
  int now = current_tick();
  return now > clip.last_tick ? now : clip.last_tick + 1;
}

static bool start(Error *error) {
  if (!atomic_file_open_numbered(&clip.file, "mp4", error)) return false;
  clip.width = even(screen_spec()->width);
  clip.height = even(screen_spec()->height);
  clip.started_at = clock_now();
  clip.spec = (VideoSpec){.name = clip.file.name,
                          .path = clip.file.path,
                          .width = clip.width,
                          .height = clip.height,
                          .fps = TICKS_A_SECOND,
                          .is_live = true};
  clip.recorder = recorder_open(&clip.spec, error);
  if (clip.recorder) signals_on_sudden_exit(rescue_clip);
  return clip.recorder && add_picture(0, error);
}

void live_recording_toggle(void) {
  Error error;
  if (live_recording_is_on())
    live_recording_stop();
  else if (!start(&error))
    fail(&error);
}

// The window never waits for the encoder: the clip holds its last picture instead. A picture may take the
// next tick early, so that a display at the clip's own rate loses no frames to jitter.
void live_recording_update(Pace pace) {
  if (!live_recording_is_on()) return;
  Error error;
  if (!soundtrack_follow(&clip.soundtrack, pace, clip.started_at, samples_in(live_recording_seconds()),
                         &error))
    log_warning(clip.file.name, 0, "some of its sound is lost: %s", error.message);
  if (screen_picture_version() == clip.last_picture || current_tick() < clip.last_tick ||
      recorder_is_busy(clip.recorder))
    return;
  if (!add_picture(next_tick(), &error)) fail(&error);
}

// A clip with no sound is better than none.
static bool finish(Error *error) {
  if (!add_picture(next_tick(), error) || !recorder_finish(clip.recorder, error)) return false;
  if (!soundtrack_dub(&clip.soundtrack, &clip.spec, (clip.last_tick + 1.0) / TICKS_A_SECOND, error))
    log_print_warning(error);
  return atomic_file_commit(&clip.file, error);
}

// The last picture marks the clip's length, even if it is the same as the one before.
void live_recording_stop(void) {
  if (!live_recording_is_on()) return;
  signals_extend_grace();
  Error error;
  if (!finish(&error)) {
    fail(&error);
    return;
  }
  error_set(&clip.news, "saved %s", clip.file.name);
  clip.has_news = true;
  log_info("%s", clip.news.message);
  discard_clip();
}

bool live_recording_is_on(void) { return clip.recorder != NULL; }

double live_recording_seconds(void) { return live_recording_is_on() ? clock_now() - clip.started_at : 0; }

const char *live_recording_take_news(void) {
  bool had_news = clip.has_news;
  clip.has_news = false;
  return had_news ? clip.news.message : NULL;
}
