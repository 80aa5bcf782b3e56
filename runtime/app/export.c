#include "app/export.h"

#include "app/app.h"
#include "app/progress.h"
#include "app/recorder.h"
#include "base/log.h"
#include "base/path.h"
#include "draw/screen.h"
#include "gpu/device.h"
#include "media/image.h"
#include "platform/signals.h"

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
  return (VideoSpec){.path = options->output,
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

static bool save_frame(int frame, Error *error) {
  const char *output = app.options->output;
  NumberField field = find_number_field(output);
  char *path = field.start ? string_format("%.*s%0*d%s", (int)(field.start - output), output, field.digits,
                                           frame, field.end)
                           : string_copy(output);
  bool saved = app_screenshot(path, error);
  free(path);
  return saved;
}

static bool record_frame(Recorder **recorder, Error *error) {
  Texture *picture = screen_picture();
  if (!*recorder) {
    VideoSpec spec = video_spec(app.options, picture->spec.width, picture->spec.height);
    *recorder = recorder_open(&spec, error);
  }
  return *recorder && recorder_add(*recorder, picture, error);
}

static bool stopped_early(Error *error) {
  int first_frame = app.options->first_frame, missing = app.frame > first_frame ? app.frame : first_frame;
  if (!signals_want_exit()) return error_set(error, "the sketch quit before frame %d", missing);
  if (app.frame < app.options->end_frame) return error_set(error, "interrupted before frame %d", missing);
  return error_set(error, "interrupted before the file was finished");
}

// A fault in the sketch is no failure here: it has been printed, and is left in the exit status.
static bool run_frames(Recorder **recorder, Progress *progress, Error *error) {
  const Options *options = app.options;
  bool is_video = video_is_path(options->output);
  while (app.frame < options->end_frame && !app_should_quit() && app_step(0)) {
    int frame = app.frame - 1;
    if (frame < options->first_frame)
      gpu_finish();
    else if (!(is_video ? record_frame(recorder, error) : save_frame(frame, error)))
      return false;
    progress_show(progress, app.frame);
  }
  if (app_fault(0)) app_quit(1);
  // A sketch may end a sequence early, but must leave something to show.
  bool cut_short = signals_want_exit() ? app.frame < options->end_frame : app.frame <= options->first_frame;
  if (app.exit_status) return true;
  if (cut_short) return stopped_early(error);
  return !*recorder || recorder_finish(*recorder, error);
}

void export_run(void) {
  Recorder *recorder = NULL;
  Progress progress = progress_start(app.options->end_frame);
  Error error;
  bool done = run_frames(&recorder, &progress, &error);
  progress_end(&progress);
  if (recorder) recorder_close(recorder);
  if (done) return;
  if (signals_want_exit()) stopped_early(&error); // Ctrl-C also reaches ffmpeg, whose complaint is no news
  log_error(&error);
  app_quit(1);
}
