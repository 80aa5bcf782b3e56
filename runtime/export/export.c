#include "export/export.h"

#include "assets/streams.h"
#include "base/log.h"
#include "base/path.h"
#include "draw/resample.h"
#include "export/motion_blur.h"
#include "export/progress.h"
#include "export/recorder.h"
#include "export/sheet.h"
#include "export/soundtrack.h"
#include "export/take_export.h"
#include "formats/image/image.h"
#include "gpu/device.h"
#include "os/atomic_file.h"
#include "os/descriptor.h"
#include "os/file.h"
#include "os/originals.h"
#include "os/signals.h"
#include "os/terminal.h"
#include "playback/playback.h"
#include "playback/take_file.h"
#include "render/pixels.h"
#include "render/screen.h"
#include "session/app.h"
#include "session/viewer.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>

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

// The size of a take, or a scaled one, is not for the user to mend, so it is made to suit the video.
static bool is_fitted(const Options *options) { return options->take || options->scale != 1; }

// A take may be too quick for a GIF.
static VideoSpec video_spec(const Options *options, int width, int height) {
  bool is_capped = options->take && video_is_path(options->output);
  return (VideoSpec){.name = options->output,
                     .width = width,
                     .height = height,
                     .fps = is_capped ? fmin(options->fps, video_max_fps(options->output)) : options->fps,
                     .frames = options->end_frame - options->first_frame,
                     .transparent = options->transparent};
}

bool export_is_raw(const Options *options) { return strcmp(options->output, "-") == 0; }

static FILE *raw_output;

void export_take_output(const Options *options) {
  if (export_is_raw(options)) raw_output = terminal_take_output();
}

static bool check_sheet(const Options *options, Error *error) {
  const char *output = options->output;
  if (!image_check_save_path(output, error) || find_number_field(output).start)
    return error_set(error, "--sheet makes one picture, so give -o a name such as sheet.png, not '%s'",
                     output);
  int cells = options->sheet[0] * options->sheet[1];
  return options->end_frame - options->first_frame > 1 || cells == 1 || options->take ||
         error_set(error, "--sheet needs more than one frame: give --frames %d:%d", options->first_frame,
                   options->first_frame + cells);
}

bool export_check_options(const Options *options, Error *error) {
  const char *output = options->output;
  if (!output) return error_set(error, "render needs -o OUT, such as -o picture.png or -o clip.mp4");
  if (options->shutter > 0 && options->motion_blur == 1)
    return error_set(error, "--shutter needs --motion-blur N, with N above 1");
  if (options->sheet[0]) return check_sheet(options, error);
  if (export_is_raw(options))
    return !terminal_is_behind(DESCRIPTOR_OUTPUT) ||
           error_set(error, "-o - writes raw frames, so send them to a pipe or a file");
  if (video_is_path(output)) {
    VideoSpec spec =
        is_fitted(options) ? video_spec(options, 0, 0) : video_spec(options, options->width, options->height);
    return video_check(&spec, error);
  }
  if (!image_check_save_path(output, error))
    return error_set(error, "%s, for a video in .mp4, .mov, .webm or .gif, or for a page in .html",
                     error->message);
  if (options->end_frame - options->first_frame > 1 && !find_number_field(output).start)
    return error_set(error, "several frames need a numbered name, such as -o frame_%%04d.png, or a video");
  return true;
}

static bool is_film(const Options *options) {
  return export_is_raw(options) || video_is_path(options->output);
}

static bool is_series(const Options *options) {
  return is_film(options) || options->sheet[0] || find_number_field(options->output).start;
}

bool export_follow_take(Options *options, Error *error) {
  return !options->played || (take_export_choose_frames(options, is_series(options), error) &&
                              export_check_options(options, error));
}

void export_follow_companions(Options *options) {
  if (options->played || !is_series(options)) return;
  CompanionFacts facts = viewer_companions();
  if (facts.rate > 0 && !options->given.fps && video_is_path(options->output))
    options->fps = fmin(facts.rate, video_max_fps(options->output));
  double seconds = options->given.frames ? options->seconds : facts.seconds;
  if (seconds > 0 && facts.seconds > 0)
    options->end_frame = (int)fmin(fmax(round(seconds * options->fps), 1), INT32_MAX);
}

typedef struct {
  int frame;          // the next, counting on through any restart
  AtomicFile partial; // a video's
  Recorder *recorder; // opened at the first frame, which settles the size
  VideoSpec video;
  int video_frames; // so far
  Resampler resampler, fitter;
  MotionBlur blur;
  Sheet sheet;
  Soundtrack soundtrack;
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
  if (export_is_raw(app.options)) return raw_output || error_set(error, "standard output is closed");
  if (video_is_path(app.options->output))
    return atomic_file_open(&output->partial, app.options->output, error);
  char *path = picture_path(app.options->first_frame);
  bool writable = file_can_be_written(path, error);
  free(path);
  return writable;
}

static bool hold_frame(Output *output, Texture *picture, const char *path, Error *error) {
  AtomicFile *partial = memory_new(1, sizeof *partial);
  ARRAY_PUSH(output->held, partial);
  return atomic_file_open_with_extension(partial, path, error) &&
         (pixels_save(picture, partial->path, !screen_spec()->transparent, error) ||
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
  ARRAY_EACH (partial, output->held)
    if (!originals_check_output((*partial)->name, error)) return false;
  ARRAY_EACH (partial, output->held)
    if (!atomic_file_commit(*partial, error)) return false;
  return true;
}

// The newest file is the quickest to close.
static void close_held(Output *output) {
  for (size_t i = output->held.count; i-- > 0;) {
    atomic_file_close(output->held.items[i]);
    free(output->held.items[i]);
  }
  ARRAY_FREE(output->held);
}

static long long video_frames_before(const Output *output, int frame) {
  int first = app.options->first_frame;
  if (!app.options->played) return frame - first;
  return take_export_tick(frame, output->video.fps) - take_export_tick(first, output->video.fps);
}

static int even_if_needed(int size) {
  if (!path_has_extension(app.options->output, "mp4")) return size;
  return size > 1 ? size - size % 2 : 2;
}

static bool open_video(Output *output, const Texture *picture, Error *error) {
  VideoSpec *spec = &output->video;
  *spec = video_spec(app.options, picture->spec.width, picture->spec.height);
  spec->path = output->partial.path;
  if (is_fitted(app.options)) {
    if (app.options->played) take_export_size(&spec->width, &spec->height);
    spec->width = even_if_needed(spec->width);
    spec->height = even_if_needed(spec->height);
    spec->frames = (int)fmax(fmin((double)video_frames_before(output, app.options->end_frame), INT32_MAX), 1);
  }
  return raw_output || (output->recorder = recorder_open(spec, error)) != NULL;
}

static Texture *fit_to_video(Output *output, Texture *picture, Error *error) {
  int width = output->video.width, height = output->video.height;
  bool same_size =
      even_if_needed(picture->spec.width) == width && even_if_needed(picture->spec.height) == height;
  return (same_size ? resampler_crop : resampler_fit)(&output->fitter, picture, width, height, error);
}

static bool write_raw(const VideoSpec *spec, Texture *picture, Error *error) {
  if (!video_check_size(spec, picture->spec.width, picture->spec.height, error)) return false;
  Image image = pixels_to_image(picture, !spec->transparent);
  if (image.depth != IMAGE_UINT8) image_to_bytes(&image);
  size_t count = (size_t)image.width * (size_t)image.height;
  bool written = fwrite(image.pixels, 4, count, raw_output) == count && fflush(raw_output) == 0;
  if (!written) error_set(error, "cannot write frames to standard output: %s", strerror(errno));
  free(image.pixels);
  return written;
}

// The output's clock runs on through a restart, which sets the sketch's back.
static bool record_sound(Output *output, int frame, Error *error) {
  const Options *options = app.options;
  if (!video_holds_sound(options->output)) return true;
  double start =
      options->played ? take_export_time(options->first_frame) : options->first_frame / options->fps;
  double end = options->played ? take_export_time(frame + 1) : (frame + 1) / options->fps;
  return soundtrack_add(&output->soundtrack, frame_now()->time, samples_in(end) - samples_in(start), error);
}

// A take's frame stays for as long as it did when it was played, which may be no frames of the video.
static bool record_frame(Output *output, Texture *picture, int frame, Error *error) {
  if (!output->video.width && !open_video(output, picture, error)) return false;
  if (is_fitted(app.options) && !(picture = fit_to_video(output, picture, error))) return false;
  long long end =
      frame + 1 == app.options->end_frame ? output->video.frames : video_frames_before(output, frame + 1);
  for (; output->video_frames < end && output->video_frames < output->video.frames; output->video_frames++)
    if (raw_output ? !write_raw(&output->video, picture, error)
                   : !recorder_add(output->recorder, picture, output->video_frames, error))
      return false;
  return record_sound(output, frame, error);
}

static bool write_frame(Output *output, int frame, Error *error) {
  const ScreenSpec *screen = screen_spec();
  int times = app.options->supersample;
  Texture *picture = motion_blur_finish(&output->blur, screen_picture(), error);
  if (picture)
    picture =
        resampler_fit(&output->resampler, picture, screen->width / times, screen->height / times, error);
  if (!picture) return false;
  if (app.options->sheet[0]) return sheet_add(&output->sheet, picture, error);
  return is_film(app.options) ? record_frame(output, picture, frame, error)
                              : save_frame(output, picture, frame, error);
}

static bool is_saved(const Output *output, int frame) {
  return app.options->sheet[0] ? frame == sheet_next_frame(&output->sheet)
                               : frame >= app.options->first_frame;
}

static bool finish(Output *output, Error *error) {
  if (app.options->sheet[0]) return image_save(&output->sheet.image, app.options->output, error);
  if (!output->recorder) return commit_held(output, error);
  // The parts of a split render can be joined only if all have the same tracks.
  bool is_part =
      app.options->given.frames && app.options->seconds == 0 && video_holds_sound(app.options->output);
  if (is_part && !soundtrack_expect_sound(&output->soundtrack, error)) return false;
  return recorder_finish(output->recorder, error) &&
         soundtrack_dub(&output->soundtrack, &output->video, output->video_frames / output->video.fps,
                        error) &&
         atomic_file_commit(&output->partial, error);
}

static bool stopped_early(const Output *output, Error *error) {
  int first_frame = app.options->first_frame,
      missing = output->frame > first_frame ? output->frame : first_frame;
  if (!signals_want_exit()) return error_set(error, "the sketch quit before frame %d", missing);
  if (output->frame < app.options->end_frame) return error_set(error, "interrupted before frame %d", missing);
  return error_set(error, "interrupted before the file was finished");
}

// A fault in the sketch is no failure here: it has been printed, and is left in the exit status.
static bool run_frames(Output *output, Progress *progress, Error *error) {
  const Options *options = app.options;
  if (!open_output(output, error)) return false;
  int start = output->frame;
  while (output->frame < options->end_frame && !app_should_quit()) {
    bool saves = is_saved(output, output->frame);
    if (saves && !motion_blur_gather(&output->blur, error)) return false;
    if (output->blur.has_failed || !playback_step(0)) break;
    int frame = output->frame++;
    if (!take_fits(error) || streams_take_failure(error)) return false;
    if (output->partial.path && !originals_check_output(options->output, error)) return false;
    if (!saves)
      gpu_finish();
    else if (!write_frame(output, frame, error))
      return false;
    progress_show(progress, output->frame - start);
    if (playback.wants_restart && output->frame < options->end_frame && !app_should_quit())
      playback_restart();
  }
  if (app_fault(0) || output->blur.has_failed) app_quit(1);
  // A sketch may end a sequence early, but must leave something to show.
  bool cut_short =
      signals_want_exit() ? output->frame < options->end_frame : output->frame <= options->first_frame;
  if (app.exit_status) return true;
  if (cut_short) return stopped_early(output, error);
  return finish(output, error);
}

void export_run(void) {
  const Options *options = app.options;
  if (!options->inputs.sketch && !viewer_carries_state()) timeline_skip_to(options->first_frame);
  if (options->take) originals_add(options->take);
  Output output = {.frame = timeline_next_number()};
  Progress progress = progress_start(options->end_frame - timeline_next_number());
  Error error;
  originals_keep_through_restarts(true);
  bool done = run_frames(&output, &progress, &error);
  originals_keep_through_restarts(false);
  progress_end(&progress);
  if (output.recorder) recorder_close(output.recorder);
  close_held(&output);
  atomic_file_close(&output.partial);
  resampler_close(&output.resampler);
  resampler_close(&output.fitter);
  motion_blur_close(&output.blur);
  sheet_close(&output.sheet);
  soundtrack_close(&output.soundtrack);
  if (raw_output) fclose(raw_output);
  if (done) return;
  if (signals_want_exit())
    stopped_early(&output, &error); // Ctrl-C also reaches ffmpeg, whose complaint is no news
  log_error(&error);
  app_quit(1);
}
