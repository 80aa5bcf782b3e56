#include "playback/take_file.h"

#include "base/path.h"
#include "formats/take/take_text.h"
#include "formats/video/video.h"
#include "os/atomic_file.h"
#include "os/file.h"
#include "os/originals.h"
#include "playback/take.h"
#include "playback/timeline.h"
#include "session/app.h"
#include "tuning/automation.h"

#include <math.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

static char *main_file(const Options *options) {
  const Files *files = &options->inputs;
  if (!files->sketch) return string_copy(files->fragment ? files->fragment : files->model);
  return path_is_folder(files->sketch) ? path_join(files->sketch, "main.lua") : string_copy(files->sketch);
}

// Every project has a file called main, so that one goes by its folder too.
static char *name_for(const char *path) {
  const char *name = path_name(path);
  char *real = string_starts_with(name, "main.") ? path_resolve(path) : NULL;
  if (!real) return string_copy(name);
  real[path_name(real) - real - 1] = '\0';
  char *both = string_format("%s/%s", path_name(real), name);
  free(real);
  return both;
}

// Empty where it cannot be read, which the run itself reports.
static char *source_of(const char *path) {
  Blob blob = {0};
  Error ignored;
  return file_read(path, MAX_SOURCE_BYTES, &blob, &ignored) ? blob.bytes : string_copy("");
}

static void fix_size(Take *take) {
  take->width = (int)fmax(round(take->start.pixels[0] / take->start.density), 1);
  take->height = (int)fmax(round(take->start.pixels[1] / take->start.density), 1);
}

// Where the sketch has had no say in the size, an export must give it none.
static void describe_steps_and_size(Take *take) {
  bool is_even = true, is_first_size_kept = true, is_resized = false;
  for (int i = 0; i < take->frames.count; i++) {
    const TakeFrame *frame = take_frames_get(&take->frames, i);
    is_even &= app.options->fps > 0 && frame->step == 1 / app.options->fps;
    is_resized |= frame->pixels[0] != take->start.pixels[0] || frame->pixels[1] != take->start.pixels[1];
    if (i == 0) is_first_size_kept = !is_resized;
  }
  take->fps = is_even ? app.options->fps : 0;
  if (!app.options->width && (!is_first_size_kept || (is_resized && app.restarts == 1))) return;
  fix_size(take);
}

static Take describe_run(void) {
  const Options *options = app.options;
  Take take = {.seed = options->seed, .samples = options->samples};
  char *path = main_file(options), *source = source_of(path);
  take.sketch.name = name_for(path);
  signature_sample(&take.sketch, source);
  free(source);
  free(path);
  ARRAY_EACH (given, options->settings) ARRAY_PUSH(take.settings, (TakeSetting){string_copy(*given), 0});
  take_copy(&take);
  describe_steps_and_size(&take);
  return take;
}

static bool write_numbered(const Text *text, char **name, Error *error) {
  AtomicFile file;
  bool done = atomic_file_open_numbered(&file, "take", error) &&
              file_write(file.path, text->chars, text->length, error) && atomic_file_commit(&file, error);
  if (done && name) *name = string_copy(file.name);
  atomic_file_close(&file);
  return done;
}

bool take_save(const char *path, char **name, Error *error) {
  if (take_length() == 0) return error_set(error, "there is no take to save until a frame has run");
  if (app.options->take) originals_add(app.options->take);
  Take take = describe_run();
  Text text = {0};
  bool done = take_print(&take, &text, error) &&
              (path ? file_write(path, text.chars, text.length, error) : write_numbered(&text, name, error));
  if (done && path && name) *name = string_copy(path);
  free(text.chars);
  take_free(&take);
  return done;
}

#define MISMATCH(line, ...) error_at(error, options->take, line, __VA_ARGS__)

static bool check_sketch(const Options *options, const Take *take, Error *error) {
  char *path = main_file(options), *name = name_for(path), *source = source_of(path);
  bool good =
      strcmp(name, take->sketch.name) == 0 || signature_resembles(&take->sketch, source) ||
      MISMATCH(take->lines.sketch,
               "the take was made with '%.200s', and '%.200s' is another sketch (if it is the same one, "
               "give it that name)",
               take->sketch.name, name);
  free(source);
  free(name);
  free(path);
  return good;
}

// The size may be given in pixels or in logical units.
static bool check_size(const Options *options, Take *take, Error *error) {
  const TakeFrame *first = take_frames_get(&take->frames, 0);
  bool is_logical = options->width == round(first->pixels[0] / first->density) &&
                    options->height == round(first->pixels[1] / first->density);
  if (!options->width || is_logical || (options->width == take->width && options->height == take->height) ||
      (options->width == first->pixels[0] && options->height == first->pixels[1]))
    return true;
  return MISMATCH(
      take->lines.start,
      "the take was made at %.0fx%.0f, not --size %dx%d: leave that out, and use --scale for a larger export",
      first->pixels[0], first->pixels[1], options->width, options->height);
}

static bool check_clock(const Options *options, const Take *take, bool films, Error *error) {
  if (options->given.seed && options->seed != take->seed)
    return MISMATCH(take->lines.seed, "the take was made with --seed %lld, not %lld", take->seed,
                    options->seed);
  if (!options->given.fps || options->fps == take->fps) return true;
  if (take->fps > 0)
    return MISMATCH(take->lines.fps, "the take was made with --fps %.10g, not %.10g", take->fps,
                    options->fps);
  return films ||
         MISMATCH(take->lines.start, "the take has steps of its own, so --fps can only set a video's rate");
}

// A built-in effect's parameters have its name in front.
static bool track_is_set_by(const ParameterTrack *track, const char *assignment) {
  size_t stem = strcspn(track->file, ".");
  if (stem && strncmp(assignment, track->file, stem) == 0 && assignment[stem] == '.') assignment += stem + 1;
  return string_starts_with(assignment, track->name) && assignment[strlen(track->name)] == '=';
}

// The command line's own values hold throughout, in place of the take's.
static void merge_settings(Options *options, Take *take) {
  ARRAY_EACH (given, options->settings)
    for (size_t i = take->tracks.count; i-- > 0;) {
      if (!track_is_set_by(&take->tracks.items[i], *given)) continue;
      track_free(&take->tracks.items[i]);
      ARRAY_REMOVE(take->tracks, i);
    }
  __typeof__(options->settings) both = {0};
  ARRAY_EACH (setting, take->settings) ARRAY_PUSH(both, setting->assignment);
  ARRAY_EACH (given, options->settings) ARRAY_PUSH(both, *given);
  ARRAY_FREE(options->settings);
  options->settings = both;
}

// With --size, the top level does not begin at the default size, which --scale may make too large.
static void skip_first_size(Take *take) {
  memcpy(take->start.pixels, take_frames_get(&take->frames, 0)->pixels, sizeof take->start.pixels);
  fix_size(take);
}

bool take_open(Options *options, Error *error) {
  if (!options->take) return true;
  Blob file = {0};
  Take *take = options->played = memory_new(1, sizeof *take);
  bool good = file_read(options->take, TAKE_MAX_BYTES, &file, error) &&
              take_parse(take, options->take, file.bytes, file.size, error);
  free(file.bytes);
  if (good && take->frames.count == 0) return MISMATCH(take->lines.end, "the take has no frames");
  bool films = options->output && video_is_path(options->output);
  if (!good || !check_sketch(options, take, error) || !check_size(options, take, error) ||
      !check_clock(options, take, films, error))
    return false;
  options->seed = take->seed;
  if (options->width && !take->width) skip_first_size(take);
  options->width = take->width;
  options->height = take->height;
  if (!options->samples) options->samples = take->samples;
  if (take->fps > 0) options->fps = take->fps;
  merge_settings(options, take);
  return true;
}

bool take_fits(Error *error) {
  if (!app.options->played) return true;
  take_tune(timeline_next_number());
  return !automation_take_mismatch(error) ||
         error_at(error, app.options->take, error->line, "%s", error->message);
}
