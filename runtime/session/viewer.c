#include "session/viewer.h"

#include "assets/load.h"
#include "base/log.h"
#include "base/path.h"
#include "base/root.h"
#include "draw/effect.h"
#include "draw/orbit.h"
#include "render/pixels.h"
#include "render/screen.h"
#include "render/shader_set.h"
#include "scene/model_draw.h"
#include "session/app.h"
#include "session/display.h"
#include "session/viewer_animation.h"
#include "tuning/settings.h"

#include <math.h>

typedef struct {
  Shader *shader;
  Model *model;
  Companions images;
  OrbitMotion motion;
  Fault fault;
  unsigned saves; // how many there had been when it last started
} Viewer;

static Viewer viewer;
ROOT_STATE(viewer, LIFETIME_RUN, NULL)

const Model *viewer_model(void) { return viewer.model; }

CompanionFacts viewer_companions(void) { return companions_describe(&viewer.images, true); }

static void let_go(void) {
  OBJECT_ASSIGN(viewer.shader, NULL);
  OBJECT_ASSIGN(viewer.model, NULL);
  ARRAY_EACH (image, viewer.images) object_drop(*image);
  ARRAY_FREE(viewer.images);
}

// The objects are not retained.
static Viewer copy_of(const Viewer *from) {
  Viewer copy = *from;
  memset(&copy.images, 0, sizeof copy.images);
  ARRAY_EACH (image, from->images) ARRAY_PUSH(copy.images, *image);
  return copy;
}

static void *save_viewer(void) {
  Viewer copy = copy_of(&viewer);
  return memory_copy(&copy, sizeof copy);
}

static void restore_viewer(const void *copy) {
  let_go();
  viewer = copy_of(copy);
  object_retain(viewer.shader);
  object_retain(viewer.model);
  ARRAY_EACH (image, viewer.images) object_retain(*image);
}

static void free_viewer(void *copy) {
  ARRAY_FREE(((Viewer *)copy)->images);
  free(copy);
}

static const Rewinder REWINDER = {.copy = save_viewer, .restore = restore_viewer, .free = free_viewer};
ROOT_REWOUND_BY(REWINDER)

static unsigned shader_flags(const Model *model) {
  if (!model) return SHADER_STANDS_ALONE;
  return SHADER_STANDS_ALONE | SHADER_HAS_MODEL |
         (mesh_find(model->contents->mesh, "a_uv") ? SHADER_MODEL_HAS_UVS : 0) |
         (mesh_find(model->contents->mesh, "a_color") ? SHADER_MODEL_HAS_COLORS : 0);
}

static void warn_of_unused_inputs(const Files *files) {
  const Setting *setting;
  for (size_t i = 0; (setting = settings_at(i)); i++)
    shader_check_name(viewer.shader, setting->name, files->fragment);
  if (files->model && !effect_takes_model(viewer.shader))
    log_warning(files->fragment, 0, "'%s' is ignored: this kind of shader draws no model", files->model);
}

// An export keeps a video's size, and a window its shape.
static bool take_videos_size(Error *error) {
  enum { WINDOW_WIDTH = 1280, WINDOW_HEIGHT = 720 };
  CompanionFacts video = companions_describe(&viewer.images, false);
  if (!video.width) return true;
  double scale =
      app_has_window() ? fmin((double)WINDOW_WIDTH / video.width, (double)WINDOW_HEIGHT / video.height) : 1;
  int unit = app.options->output && path_has_extension(app.options->output, "mp4") ? 2 : 1;
  DisplaySettings settings = *display_settings();
  settings.width = unit * (int)fmax(round(video.width * scale / unit), 1);
  settings.height = unit * (int)fmax(round(video.height * scale / unit), 1);
  return display_apply(&settings, error);
}

static bool load_files(const Files *files, Error *error) {
  let_go();
  if (!companions_load(&viewer.images, files, error) || !take_videos_size(error)) return false;
  if (files->model) viewer.model = object_retain(load_model(files->model, error));
  if (files->model && !viewer.model) return false;
  if (!files->fragment) return true;
  viewer.shader =
      object_retain(load_shader((const char *[GLSL_STAGES]){files->vertex, files->fragment},
                                shader_flags(viewer.model) | companions_shader_flags(&viewer.images), error));
  if (viewer.shader) warn_of_unused_inputs(files);
  return viewer.shader && companions_fit(&viewer.images, viewer.shader, files, error);
}

static void fail(const Error *error) {
  viewer.fault = (Fault){.error = *error};
  if (!error->file[0]) error_at(&viewer.fault.error, app.options->files.items[0], 0, "%s", error->message);
  if (app.options->command == COMMAND_RUN) viewer.fault.advice = "Waiting for a save that mends it.";
  fault_read_excerpt(&viewer.fault);
  fault_print(&viewer.fault);
}

static void start(void) {
  Error error;
  viewer.fault = (Fault){0};
  viewer.saves = app.saves;
  if (!load_files(&app.options->inputs, &error)) fail(&error);
}

static bool tune(void) {
  bool tuned = parameters_take_tuning() != TUNED_NOTHING;
  if (tuned && viewer.fault.error.message[0]) start();
  return tuned;
}

static bool reload(const char *saved_asset) {
  // A seek may have gone back to a fault that a later save has mended.
  bool is_outdated = viewer.fault.error.message[0] && viewer.saves != app.saves;
  if (!saved_asset && !is_outdated) return tune();
  parameters_take_tuning();
  if (saved_asset) app_note_save();
  start();
  return true;
}

// Far enough back to hold the model's bounding sphere, whichever way it is turned.
static Orbit framing(void) {
  Orbit orbit = DEFAULT_ORBIT;
  Box3 box = viewer_reach(viewer.model);
  double squared = 0;
  for (int i = 0; i < 3; i++) {
    orbit.target[i] = box_centre(box)[i];
    squared += pow(((double)box.most[i] - box.least[i]) / 2, 2);
  }
  double half_angle = atan(tan(orbit.fov / 2.0) * fmin(state_aspect(), 1));
  orbit.distance = squared > 0 ? (float)(1.05 * sqrt(squared) / sin(half_angle)) : 1;
  orbit.yaw = viewer.shader ? 0 : 0.6F; // shaders are written for a view from the front
  orbit.pitch = viewer.shader ? 0 : orbit.pitch;
  return orbit;
}

static void draw_scene(void) {
  Orbit orbit = framing();
  Error error;
  Model posed = *viewer.model;
  posed.pose = (Pose){{frame_now()->time}, .animations = {viewer_animation(viewer.model)}};
  if (orbit_apply(&orbit, &viewer.motion, &error))
    draw_model(&posed, 0, mesh_length(viewer.model->contents->mesh), 1);
  else
    log_warning(app.options->inputs.model, 0, "it cannot be framed: %s", error.message);
}

// The backdrop is not black, so that a dark model keeps its outline.
static void draw_model_alone(void) {
  if (!app.options->transparent) pixels_clear((float[]){0.13F, 0.14F, 0.17F, 1});
  state_edit()->point_size = 2;
  draw_scene();
}

static bool frame(void) {
  if (viewer.fault.error.message[0]) return false;
  app_begin_drawing();
  if (viewer.model && frame_now()->phase == PHASE_STEP) {
    Orbit orbit = framing();
    orbit_follow_mouse(&viewer.motion, &orbit, &frame_now()->input);
  }
  Error error;
  EffectUse use = {.draw_scene = viewer.model ? draw_scene : NULL};
  if (viewer.shader) companions_use(&viewer.images, viewer.shader, &use);
  bool good = !viewer.shader || effect_run(viewer.shader, &use, &error);
  free((void *)use.images);
  if (!viewer.shader && viewer.model) draw_model_alone();
  app_end_drawing(good);
  if (!good) fail(&error);
  return good;
}

static const Fault *standing_fault(size_t index) {
  return index == 0 && viewer.fault.error.message[0] ? &viewer.fault : NULL;
}

bool viewer_carries_state(void) { return viewer.shader && effect_carries_state(viewer.shader); }

const Client VIEWER_CLIENT = {
    .start = start, .stop = let_go, .reload = reload, .frame = frame, .fault = standing_fault, .tune = tune};
