#include "render/state.h"

#include "base/float4.h"
#include "base/root.h"

#include <math.h>
#include <string.h>

// Lets shapes turn about x and y, and solids stand, in 2D without being clipped.
static const double DEPTH_IN_2D = 10000;

const Light DEFAULT_LIGHT = {
    LIGHT_FROM_CAMERA, {0.37139F, -0.55709F, -0.74278F}, {0.7F, 0.7F, 0.7F}, {0.3F, 0.3F, 0.3F}};

DrawState state;

int pass_output_count(const Pass *pass) {
  int count = 0;
  while (count < TARGET_MAX_OUTPUTS && pass->canvases[count]) count++;
  return count;
}

bool pass_draws_into(const Pass *pass, const Texture *texture) {
  if (texture && texture->depth_of) texture = texture->depth_of;
  for (int i = 0; i < TARGET_MAX_OUTPUTS && pass->canvases[i]; i++)
    if (pass->canvases[i] == texture) return true;
  return false;
}

void pass_retain(const Pass *pass) {
  for (int i = pass_output_count(pass); i-- > 0;) object_retain(pass->canvases[i]);
  object_retain(pass->shader);
  if (pass->clip) object_retain(pass->clip);
  if (pass->gradient) pass->gradient->references++;
}

static void drop_gradient(Gradient *gradient) {
  if (gradient && --gradient->references == 0) free(gradient);
}

void pass_drop(const Pass *pass) {
  for (int i = pass_output_count(pass); i-- > 0;) object_drop(pass->canvases[i]);
  object_drop(pass->shader);
  if (pass->clip) object_drop(pass->clip);
  drop_gradient(pass->gradient);
}

void pass_light_direction(const Pass *pass, float direction[3]) {
  const float *given = pass->light.direction, *view = pass->view.m;
  float down = pass->projection.m[5] < 0 ? -given[1] : given[1];
  for (int i = 0; i < 3; i++, view += 4)
    direction[i] = pass->light.kind == LIGHT_IN_WORLD
                       ? given[i]
                       : view[0] * given[0] + view[1] * down + view[2] * given[2];
}

void material_retain(const Material *material) {
  for (int i = 0; i < MAP_COUNT; i++) object_retain(material->maps[i]);
}

void material_drop(const Material *material) {
  for (int i = 0; i < MAP_COUNT; i++) object_drop(material->maps[i]);
}

Sampling map_sampling(const MapUse *use) {
  if (!use->has_sampler) return (Sampling){0};
  return (Sampling){true,
                    !use->lacks_mipmaps,
                    use->magnifies_nearest ? FILTER_NEAREST : FILTER_LINEAR,
                    use->wrap_s,
                    .minifies_apart = !use->minifies_nearest != !use->magnifies_nearest,
                    .wrap_t = (int)use->wrap_t + 1};
}

static void drop_scenery(Scenery *scenery) {
  if (!scenery || --scenery->references > 0) return;
  material_drop(&scenery->material);
  object_drop(scenery->environment);
  free(scenery);
}

Scenery *state_edit_scenery(void) {
  Setup *setup = state_edit();
  if (setup->scenery && setup->scenery->references == 1) return setup->scenery;
  Scenery *scenery = memory_copy(setup->scenery ? setup->scenery : &(Scenery){0}, sizeof *scenery);
  scenery->references = 1;
  material_retain(&scenery->material);
  object_retain(scenery->environment);
  drop_scenery(setup->scenery);
  return setup->scenery = scenery;
}

static void replace_setup(const Setup *next) {
  drop_scenery(state.setup.scenery);
  pass_drop(&state.setup.pass);
  object_drop(state.setup.texture);
  object_drop(state.setup.font);
  state.setup = *next;
  state.setup_version++;
}

Setup *state_edit(void) {
  if (state.depth > 0 && !state.levels[state.depth - 1].saved_setup) {
    state.levels[state.depth - 1].saved_setup = true;
    state.saved_setups[state.depth - 1] = state.setup;
    pass_retain(&state.setup.pass);
    object_retain(state.setup.texture);
    object_retain(state.setup.font);
    if (state.setup.scenery) state.setup.scenery->references++;
  }
  state.setup_version++;
  return &state.setup;
}

bool state_push(Error *error) {
  if (state.depth == STATE_MAX_DEPTH)
    return error_set(error, "gfx.push is %d deep, which is the limit: is a gfx.pop missing?", state.depth);
  StateLevel *level = &state.levels[state.depth++];
  level->model = state.model;
  memcpy(level->color, state.color, sizeof level->color);
  level->saved_setup = false;
  return true;
}

bool state_pop(Error *error) {
  if (state.depth == 0) return error_set(error, "gfx.pop has no gfx.push to match");
  const StateLevel *level = &state.levels[--state.depth];
  state.model = level->model;
  memcpy(state.color, level->color, sizeof state.color);
  if (level->saved_setup) replace_setup(&state.saved_setups[state.depth]);
  return true;
}

int state_depth(void) { return state.depth; }

void state_reset(Texture *screen) {
  Error unused;
  state.resets++;
  while (state.depth > 0) state_pop(&unused);
  replace_setup(&(Setup){
      .pass = {.light = DEFAULT_LIGHT, .pipeline.depth_write = true}, .line_width = 1, .point_size = 1});
  for (int i = 0; i < 4; i++) state.color[i] = 1;
  state_set_blend(BLEND_ALPHA);
  if (screen) state_set_canvas(screen);
}

void state_set_view(const Matrix *view) {
  Setup *setup = state_edit();
  setup->pass.view = *view;
  matrix_multiply(&setup->view_projection, &setup->pass.projection, view);
}

void state_set_projection(const Matrix *projection) {
  Setup *setup = state_edit();
  setup->pass.projection = *projection;
  matrix_multiply(&setup->view_projection, projection, &setup->pass.view);
}

void state_set_blend(BlendMode mode) {
  Pass *pass = &state_edit()->pass;
  pass->blend_mode = mode;
  pass->pipeline.blend = blend_factors(mode);
}

void state_set_gradient(Gradient *gradient) {
  Pass *pass = &state_edit()->pass;
  drop_gradient(pass->gradient);
  pass->gradient = gradient;
}

void state_set_canvas(Texture *canvas) {
  Pass *pass = &state_edit()->pass;
  OBJECT_ASSIGN(pass->canvas, canvas);
  for (int i = 1; i < TARGET_MAX_OUTPUTS; i++) OBJECT_ASSIGN(pass->canvases[i], NULL);
  OBJECT_ASSIGN(pass->clip, NULL);
  pass->layer = 0;
  pass->purpose = canvas == state.setup.shadowed.canvas ? state.setup.shadowed.purpose : PURPOSE_PICTURE;
  pass->pipeline.viewport = texture_rect(canvas);
  pass->pipeline.has_scissor = false;
  pass->pipeline.srgb = canvas->spec.srgb;
  state_use_2d();
}

Texture *state_target(void) {
  objects_finish_deferred();
  target_select_layer(state.setup.pass.canvas, state.setup.pass.layer);
  return state.setup.pass.canvas;
}

void state_add_canvas(Texture *canvas) {
  Pass *pass = &state_edit()->pass;
  int count = pass_output_count(pass);
  pass->canvases[count] = object_retain(canvas);
  pass->pipeline.srgb |= canvas->spec.srgb;
}

static Matrix projection_2d(const Texture *canvas) {
  double density = canvas->density, width = canvas->spec.width / density,
         height = canvas->spec.height / density;
  Matrix projection;
  Error unused;
  matrix_ortho(&projection, (double[]){0, width, height, 0, -DEPTH_IN_2D, DEPTH_IN_2D}, &unused);
  return projection;
}

// A rectangle that the sketch chose keeps its place from the top left.
static void refit(Setup *setup, const Texture *canvas, const Texture *was) {
  Pass *pass = &setup->pass;
  if (pass->canvas != canvas) return;
  Rect old_whole = texture_rect(was), *viewport = &pass->pipeline.viewport;
  Matrix old_projection = projection_2d(was);
  int growth = canvas->spec.height - was->spec.height;
  if (memcmp(viewport, &old_whole, sizeof old_whole) == 0)
    *viewport = texture_rect(canvas);
  else
    viewport->y += growth;
  pass->pipeline.scissor.y += growth;
  if (memcmp((void *)&pass->projection, (void *)&old_projection, sizeof old_projection) == 0)
    pass->projection = projection_2d(canvas);
  matrix_multiply(&setup->view_projection, &pass->projection, &pass->view);
}

void state_follow_resize(const Texture *canvas, const Texture *was) {
  for (int i = 0; i < state.depth; i++)
    if (state.levels[i].saved_setup) refit(&state.saved_setups[i], canvas, was);
  refit(&state.setup, canvas, was);
  state.setup_version++;
}

void state_use_2d(void) {
  Pass *pass = &state_edit()->pass;
  pass->projection = projection_2d(pass->canvas);
  pass->pipeline.depth_test = DEPTH_OFF;
  pass->pipeline.depth_write = true;
  pass->pipeline.depth_offset[0] = pass->pipeline.depth_offset[1] = 0;
  state_set_view(&MATRIX_IDENTITY);
  state.model = MATRIX_IDENTITY;
}

void state_test_depth(void) {
  if (state.setup.pass.pipeline.depth_test == DEPTH_OFF)
    state_edit()->pass.pipeline.depth_test = DEPTH_LEQUAL;
}

double state_aspect(void) {
  Rect viewport = state.setup.pass.pipeline.viewport;
  return viewport.width > 0 && viewport.height > 0 ? (double)viewport.width / viewport.height : 1;
}

Rect state_to_pixels(double x, double y, double width, double height) {
  const Texture *canvas = state.setup.pass.canvas;
  double density = canvas->density;
  int left = (int)floor(x * density), top = (int)floor(y * density);
  int columns = (int)floor(width * density), rows = (int)floor(height * density);
  return (Rect){left, canvas->spec.height - top - rows, columns, rows};
}

// OpenGL's own projections have a negative determinant; a positive one mirrors the winding.
Cull state_far_side(const Matrix *model) {
  Matrix mvp;
  matrix_multiply(&mvp, &state.setup.view_projection, model);
  const float *m = mvp.m;
  float determinant = m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) +
                      m[8] * (m[1] * m[6] - m[2] * m[5]);
  if (determinant == 0) return CULL_OFF;
  return determinant < 0 ? CULL_BACK : CULL_FRONT;
}

static Float4 to_clip(Float4 world) { return float4_transform(state.setup.view_projection.m, world); }

float state_pixels_per_unit(float x, float y) {
  const Rect *viewport = &state.setup.pass.pipeline.viewport;
  Float4 half = {(float)viewport->width / 2, (float)viewport->height / 2};
  Float4 right = float4_load(state.model.m), up = float4_load(state.model.m + 4);
  float w = to_clip(right * x + up * y + float4_load(state.model.m + 12))[3];
  Float4 across = to_clip(right) * half, down = to_clip(up) * half;
  across *= across;
  down *= down;
  float a = across[0] + across[1], b = down[0] + down[1];
  return sqrtf(a > b ? a : b) / fabsf(w);
}

static void release(void) { state_reset(NULL); }
ROOT_STATE(state, LIFETIME_CONTEXT, release)
