#include "commands/drop.h"

#include "assets/load.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/root.h"
#include "commands/trial.h"
#include "draw/effect.h"
#include "formats/video/media_info.h"
#include "inspector/overlay.h"
#include "os/file.h"
#include "session/app.h"
#include "tuning/parameters.h"

enum { MAX_SNIFFED_BYTES = 16 << 20 };

static struct {
  Options *options; // the command line's with other files, whose names it owns; NULL until a drop is opened
  uint64_t doubt;   // identifies the last drop, if its trial may have failed only for being one
} drop;

static void discard(Options *options) {
  if (!options) return;
  ARRAY_EACH (path, options->files) free((void *)*path);
  ARRAY_FREE(options->files);
  ARRAY_FREE(options->inputs.images);
  free(options);
}

static void release(void) { discard(drop.options); }
ROOT_STATE(drop, LIFETIME_CONTEXT, release)

static void add(Options *options, const char *path) {
  if (path) ARRAY_PUSH(options->files, string_copy(path));
}

// On the command line any other file is taken for a shader, but a stray drop must not end the session.
static bool is_shader(const char *path, Error *error) {
  if (files_is_shader_name(path)) return true;
  Blob source = {0};
  bool has_entry = file_read(path, MAX_SNIFFED_BYTES, &source, error) &&
                   (strstr(source.bytes, "mainImage") || strstr(source.bytes, "void main"));
  free(source.bytes);
  return has_entry ||
         error_at(error, path, 0, "it is not a sketch, a shader, a model, an image, a video or a sound");
}

// Images and a vertex shader join the shader that is running, and so does a model if it has one already.
static bool joins_shader(const Files *given, const Files *running) {
  return running->fragment && !given->sketch && !given->fragment && (!given->model || running->model);
}

// One that does not compile is left for the trial to refuse.
static bool has_image_input(const Files *running, const char *image, Error *error) {
  Shader *shader = load_shader((const char *[GLSL_STAGES]){running->vertex, running->fragment},
                               SHADER_STANDS_ALONE, error);
  return !shader || effect_takes_image(shader, 1) ||
         error_at(error, image, 0, "%s has no image input to give it to", path_name(running->fragment));
}

static const char *next_of_kind(const Files *files, bool is_sound, size_t taken[2]) {
  while (taken[is_sound] < files->images.count) {
    const char *path = files->images.items[taken[is_sound]++];
    if (media_is_sound_path(path) == is_sound) return path;
  }
  return NULL;
}

static void list_joined(Options *next, const Files *given, const Files *running) {
  add(next, running->fragment);
  add(next, given->vertex ? given->vertex : running->vertex);
  add(next, given->model ? given->model : running->model);
  // A sound takes the place of a sound, and a picture that of a picture. The rest come after.
  size_t taken[2] = {0};
  ARRAY_EACH (old, running->images) {
    const char *successor = next_of_kind(given, media_is_sound_path(*old), taken);
    add(next, successor ? successor : *old);
  }
  for (size_t i = 0; i < given->images.count; i++)
    if (i >= taken[media_is_sound_path(given->images.items[i])]) add(next, given->images.items[i]);
}

// A file manager lists its selection in any order, but the first file names the run.
static void list_fresh(Options *next, const Files *given) {
  add(next, given->sketch);
  list_joined(next, given, &(Files){.fragment = given->fragment});
  next->dialect = NULL;
  next->settings.count = 0;
}

static bool choose_files(Options *next, const char *const *paths, Error *error) {
  Files given = {0};
  bool good = files_exist(paths, error) && files_classify(&given, paths, error);
  const Files *running = &app.options->inputs;
  if (good && joins_shader(&given, running)) {
    list_joined(next, &given, running);
    if (given.images.count && !running->model && !given.vertex && !media_is_sound_path(given.images.items[0]))
      good = has_image_input(running, given.images.items[0], error);
  } else if (good && (given.sketch || given.fragment || given.model)) {
    list_fresh(next, &given);
  } else if (good) {
    good = error_at(error, paths[0], 0, "it can only be dropped on a shader, or together with one");
  }
  ARRAY_PUSH(next->files, NULL);
  good = good && files_sort(&next->inputs, next->files.items, error) &&
         (!given.fragment || is_shader(given.fragment, error));
  ARRAY_FREE(given.images);
  return good;
}

static void refuse(const TrialResult *result) {
  static const char DOUBT[] =
      "Its trial run wrote no files and ran no commands. If that is the cause, drop it again "
      "to open it anyway.";
  Fault fault = result->fault;
  const Error *error = &fault.error;
  fault.advice = result->is_doubtful ? DOUBT : NULL;
  fault_print(&fault);
  Text notice = {0};
  text_addf(&notice, "Not opened. %s", path_name(error->file));
  if (error->line > 0) text_addf(&notice, ":%d", error->line);
  text_addf(&notice, "%s%s", error->file[0] ? ": " : "", error->message);
  if (fault.advice) text_addf(&notice, "\n%s", fault.advice);
  overlay_notify("%s", notice.chars);
  free(notice.chars);
}

// Messages are left out, since they may hold an address or a time.
static uint64_t identify(const Options *next, const Error *error) {
  return hash_string(hash_string((uint64_t)error->line, error->file), next->files.items[0]);
}

// A doubtful failure is the user's to overrule, by making the same drop again.
static bool may_open(const Options *next, uint64_t last_doubt, TrialResult *result) {
  if (trial_passes(next, result)) return true;
  if (!result->is_doubtful) return false;
  uint64_t doubt = identify(next, &result->fault.error);
  if (doubt == last_doubt) return true;
  drop.doubt = doubt;
  return false;
}

bool drop_switch(const char *const *paths) {
  Options *next = memory_copy(app.options, sizeof *next);
  next->files = (StringList){0};
  next->inputs = (Files){0};
  next->take = NULL;
  next->played = NULL;
  TrialResult result = {0};
  uint64_t last_doubt = drop.doubt;
  drop.doubt = 0;
  char *shader = paths[1] ? NULL : files_shader_in(paths[0]);
  bool chosen = choose_files(next, shader ? (const char *[]){shader, NULL} : paths, &result.fault.error);
  free(shader);
  if (!chosen || !may_open(next, last_doubt, &result)) {
    refuse(&result);
    discard(next);
    return false;
  }
  parameters_report_unsaved();
  app_switch(next);
  discard(drop.options);
  drop.options = next;
  return true;
}
