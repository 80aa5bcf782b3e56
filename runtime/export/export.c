#include "export/export.h"

#include "base/log.h"
#include "base/path.h"
#include "draw/resample.h"
#include "export/progress.h"
#include "export/recorder.h"
#include "formats/image/image.h"
#include "gpu/device.h"
#include "os/atomic_file.h"
#include "os/file.h"
#include "os/originals.h"
#include "os/signals.h"
#include "playback/playback.h"
#include "render/pixels.h"
#include "render/screen.h"
#include "session/app.h"
#include "session/viewer.h"

#include <ctype.h>

// Where a name such as shot_%04d.png takes the frame's number. It is never used as a format.
typedef struct {
  const char *start, *end; // NULL where the name has no number
  int digits;
} NumberField;

static NumberField find_number_field(const char *output) {
  for (const char *percent = path_name(output); (percent = strchr(percent, '%')); percent++) {
    size_t width = strspn(percent + 1, "0123456789");
    if (width > 2 || percent[1 + width] != 'd') continue;
    const char *end = percent + width + 2;
    bool starts_a_word = percent[1] != '0' && isalpha((unsigned char)*end); // 50%dark.png, my%20dog.png
    if (!starts_a_word) return (NumberField){percent, end, (int)strtol(percent + 1, NULL, 10)};
  }
  return (NumberField){0};
}

static VideoSpec video_spec(const Options *options, int width, int height) {
  return (VideoSpec){.name = options->output,
                     .width = width,
                     .height = height,
                     .fps = options->fps,
                     .frames = options->end_frame - options->first_frame,
                     .transparent = options->transparent};
}

bool export_check_options(const Options *options, Error *error) {
  const char *output = options->output;
  if (!output) return error_set(error, "render needs -o OUT, such as -o picture.png or -o clip.mp4");
  if (video_is_path(output)) {
    VideoSpec spec = video_spec(options, options->width, options->height);
    return video_check(&spec, error);
  }
  if (!image_check_save_path(output, error))
    return error_set(error, "%s, or for a video in .mp4, .webm or .gif", error->message);
  if (options->end_frame - options->first_frame > 1 && !find_number_field(output).start)
    return error_set(error, "several frames need a numbered name, such as -o frame_%%04d.png, or a video");
  return true;
}

typedef struct {
  AtomicFile draft;   // a video's
  Recorder *recorder; // opened at the first frame, which settles the size
  Resampler resampler;
  ARRAY(AtomicFile *) held; // pictures that wait to replace older files
} Output;

static char *picture_path(int frame) {
  const char *output = app.options->output;
  NumberField field = find_number_field(output);
  if (!field.start) return string_copy(output);
  return string_format("%.*s%0*d%s", (int)(field.start - output), output, field.digits, frame, field.end);
}

// A bad name must not wait for the frames before the first that is saved.
static bool open_output(Output *output, Error *error) {
  if (video_is_path(app.options->output)) return atomic_file_open(&output->draft, app.options->output, error);
  char *path = picture_path(app.options->first_frame);
  bool writable = file_can_be_written(path, error);
  free(path);
  return writable;
}

static bool hold_frame(Output *output, Texture *picture, const char *path, Error *error) {
  AtomicFile *draft = memory_new(1, sizeof *draft);
  ARRAY_PUSH(output->held, draft);
  return atomic_file_open_with_extension(draft, path, error) &&
         (pixels_save(picture, draft->path, !screen_spec()->transparent, error) ||
          error_at(error, path, 0, "%s", error->message));
}

// A sketch may yet read the file that a picture is to replace. A shader or a model has read all of its own.
static bool save_frame(Output *output, Texture *picture, int frame, Error *error) {
  char *path = picture_path(frame);
  bool saved = app.options->inputs.sketch && path_is_file(path)
                   ? hold_frame(output, picture, path, error)
                   : pixels_save(picture, path, !screen_spec()->transparent, error);
  free(path);
  return saved;
}

// If the run has read any of the older files, they all stay.
static bool commit_held(const Output *output, Error *error) {
  ARRAY_EACH (draft, output->held)
    if (!originals_check_output((*draft)->name, error)) return false;
  ARRAY_EACH (draft, output->held)
    if (!atomic_file_commit(*draft, error)) return false;
  return true;
}

// The newest draft is the quickest to close.
static void close_held(Output *output) {
  for (size_t i = output->held.count; i-- > 0;) {
    atomic_file_close(output->held.items[i]);
    free(output->held.items[i]);
  }
  ARRAY_FREE(output->held);
}

static bool record_frame(Output *output, Texture *picture, int frame, Error *error) {
  if (!output->recorder) {
    VideoSpec spec = video_spec(app.options, picture->spec.width, picture->spec.height);
    spec.path = output->draft.path;
    output->recorder = recorder_open(&spec, error);
  }
  return output->recorder && recorder_add(output->recorder, picture, frame - app.options->first_frame, error);
}

static bool write_frame(Output *output, int frame, Error *error) {
  const ScreenSpec *screen = screen_spec();
  int times = app.options->supersample;
  Texture *picture = resampler_fit(&output->resampler, screen_picture(), screen->width / times,
                                   screen->height / times, error);
  if (!picture) return false;
  return output->draft.path ? record_frame(output, picture, frame, error)
                            : save_frame(output, picture, frame, error);
}

static bool stopped_early(Error *error) {
  int first_frame = app.options->first_frame,
      missing = timeline_next_number() > first_frame ? timeline_next_number() : first_frame;
  if (!signals_want_exit()) return error_set(error, "the sketch quit before frame %d", missing);
  if (timeline_next_number() < app.options->end_frame)
    return error_set(error, "interrupted before frame %d", missing);
  return error_set(error, "interrupted before the file was finished");
}

// A fault in the sketch is no failure here: it has been printed, and is left in the exit status.
static bool run_frames(Output *output, Progress *progress, Error *error) {
  const Options *options = app.options;
  if (!open_output(output, error)) return false;
  int start = timeline_next_number();
  while (timeline_next_number() < options->end_frame && !app_should_quit() && playback_step(0)) {
    int frame = timeline_next_number() - 1;
    if (output->draft.path && !originals_check_output(options->output, error)) return false;
    if (frame < options->first_frame)
      gpu_finish();
    else if (!write_frame(output, frame, error))
      return false;
    progress_show(progress, timeline_next_number() - start);
  }
  if (app_fault(0)) app_quit(1);
  // A sketch may end a sequence early, but must leave something to show.
  bool cut_short = signals_want_exit() ? timeline_next_number() < options->end_frame
                                       : timeline_next_number() <= options->first_frame;
  if (app.exit_status) return true;
  if (cut_short) return stopped_early(error);
  if (!output->recorder) return commit_held(output, error);
  return recorder_finish(output->recorder, error) && atomic_file_commit(&output->draft, error);
}

void export_run(void) {
  const Options *options = app.options;
  if (!options->inputs.sketch && !viewer_carries_state()) timeline_skip_to(options->first_frame);
  Output output = {0};
  Progress progress = progress_start(options->end_frame - timeline_next_number());
  Error error;
  bool done = run_frames(&output, &progress, &error);
  progress_end(&progress);
  if (output.recorder) recorder_close(output.recorder);
  close_held(&output);
  atomic_file_close(&output.draft);
  resampler_close(&output.resampler);
  if (done) return;
  if (signals_want_exit()) stopped_early(&error); // Ctrl-C also reaches ffmpeg, whose complaint is no news
  log_error(&error);
  app_quit(1);
}
