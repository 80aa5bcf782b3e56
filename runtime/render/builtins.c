#include "render/builtins.h"

#include "base/root.h"

#include <math.h>

PassInfo pass_info;
ROOT_STATE(pass_info, LIFETIME_RUN, NULL)

#define READER(name) static void name(const DrawInputs *draw __attribute__((unused)), float value[16])

READER(read_time) { value[0] = (float)frame_now()->time; }
READER(read_delta) { value[0] = (float)frame_now()->step; }
READER(read_frame) { value[0] = (float)frame_now()->number; }
READER(read_model) { memcpy(value, draw->model, sizeof(Matrix)); }
READER(read_view) { memcpy(value, &draw->pass->view, sizeof(Matrix)); }
READER(read_projection) { memcpy(value, &draw->pass->projection, sizeof(Matrix)); }
READER(read_normal_matrix) { matrix_for_normals(value, draw->model); }
READER(read_color) { memcpy(value, draw->color, 4 * sizeof(float)); }
READER(read_premultiply) { value[0] = draw->premultiply_output; }
READER(read_texture_premultiplied) { value[0] = draw->texture_premultiplied; }
READER(read_texture_weighted) { value[0] = draw->texture_weighted; }
READER(read_cuts_out) {
  bool is_premultiplied = draw->texture_premultiplied || draw->pass->blend_mode == BLEND_PREMULTIPLIED;
  value[0] = (float)(draw->cuts_out << is_premultiplied);
}
// For code that fades a shader's output: 0 where that is straight, 1 where it is premultiplied, and 2 where
// blending takes no notice of its alpha.
READER(read_output_form) {
  const Pass *pass = draw->pass;
  if (blend_replaces(pass->blend_mode))
    value[0] = 2;
  else if (draw->texture_premultiplied || pass->blend_mode == BLEND_PREMULTIPLIED)
    value[0] = 1;
  else
    value[0] = blend_weighs_by_alpha(pass->blend_mode, &pass->pipeline.blend) ||
                       pass->pipeline.blend.dst == FACTOR_ONE_MINUS_SRC_ALPHA
                   ? 0
                   : 2;
}
READER(read_light_color) { memcpy(value, draw->pass->light.color, 3 * sizeof(float)); }
READER(read_light_ambient) { memcpy(value, draw->pass->light.ambient, 3 * sizeof(float)); }

READER(read_resolution) {
  value[0] = (float)draw->pass->canvas->spec.width;
  value[1] = (float)draw->pass->canvas->spec.height;
  value[2] = 1;
}

// From the mouse's units to a texture's pixels, from the bottom left.
static void to_pixels(const double point[2], const Texture *texture, float value[2]) {
  value[0] = (float)(point[0] * texture->spec.width / frame_now()->size[0]);
  value[1] = (float)((frame_now()->size[1] - point[1]) * texture->spec.height / frame_now()->size[1]);
}

static const Texture *output_of(const DrawInputs *draw) {
  return pass_info.output ? pass_info.output : draw->pass->canvas;
}

READER(read_density) { value[0] = output_of(draw)->density; }

static bool mouse_has_moved(void) { return frame_now()->input.has_moved; }

READER(read_mouse) {
  if (mouse_has_moved()) to_pixels(frame_now()->input.mouse, output_of(draw), value);
}

READER(read_unit_mouse) {
  value[0] = mouse_has_moved() ? (float)(frame_now()->input.mouse[0] / frame_now()->size[0]) : 0.5F;
  value[1] = mouse_has_moved() ? (float)(1 - frame_now()->input.mouse[1] / frame_now()->size[1]) : 0.5F;
}

READER(read_shadertoy_mouse) {
  const Input *input = &frame_now()->input;
  if (!input->has_clicked) return;
  to_pixels(input->held_at, output_of(draw), value);
  to_pixels(input->clicked_at, output_of(draw), value + 2);
  if (!input->down[INPUT_MOUSE_LEFT] && !input->pressed[INPUT_MOUSE_LEFT]) value[2] = -value[2];
  if (!input->pressed[INPUT_MOUSE_LEFT]) value[3] = -value[3];
}

READER(read_frame_rate) { value[0] = frame_now()->step > 0 ? (float)(1 / frame_now()->step) : 0; }
READER(read_pass_frame) { value[0] = (float)(pass_info.output ? pass_info.frame : frame_now()->number); }

READER(read_date) {
  for (int i = 0; i < 4; i++) value[i] = (float)frame_now()->date[i];
}

READER(read_date_from_zero) {
  read_date(draw, value);
  value[1]--;
}

READER(read_ratio) {
  value[0] = (float)draw->pass->canvas->spec.width / (float)draw->pass->canvas->spec.height;
  value[1] = 1;
}

// Two seconds each way.
READER(read_progress) { value[0] = (float)(1 - fabs(fmod(frame_now()->time / 2, 2) - 1)); }

READER(read_face_basis) { memcpy(value, CUBE_FACE_BASES[draw->pass->layer % 6], sizeof *CUBE_FACE_BASES); }

READER(read_view_normal_matrix) {
  Matrix modelview;
  matrix_multiply(&modelview, &draw->pass->view, draw->model);
  matrix_for_normals(value, &modelview);
}

static const Matrix *scene_view(const DrawInputs *draw) {
  return pass_info.follows_scene ? &pass_info.view : &draw->pass->view;
}

static const Matrix *scene_projection(const DrawInputs *draw) {
  return pass_info.follows_scene ? &pass_info.projection : &draw->pass->projection;
}

static void put_inverse(const Matrix *matrix, float value[16]) {
  Matrix inverse;
  if (matrix_invert(&inverse, matrix)) memcpy(value, &inverse, sizeof inverse);
}

READER(read_scene_view) { memcpy(value, scene_view(draw), sizeof(Matrix)); }
READER(read_scene_projection) { memcpy(value, scene_projection(draw), sizeof(Matrix)); }
READER(read_inverse_view) { put_inverse(scene_view(draw), value); }
READER(read_inverse_projection) { put_inverse(scene_projection(draw), value); }

READER(read_camera) {
  float inverse[16] = {0};
  read_inverse_view(draw, inverse);
  memcpy(value, inverse + 12, 4 * sizeof *value);
}

READER(read_camera_distance) {
  const float *view = scene_view(draw)->m;
  value[0] = hypotf(hypotf(view[12], view[13]), view[14]);
}

// How far in front of the camera a normalised depth lies.
static float distance_at(const DrawInputs *draw, float depth) {
  const float *m = scene_projection(draw)->m;
  return (m[14] - depth * m[15]) / (m[10] - depth * m[11]);
}

READER(read_near) { value[0] = distance_at(draw, -1); }
READER(read_far) { value[0] = distance_at(draw, 1); }

READER(read_mvp) {
  Matrix product;
  matrix_multiply(&product, &draw->pass->projection, &draw->pass->view);
  matrix_multiply(&product, &product, draw->model);
  memcpy(value, &product, sizeof product);
}

READER(read_handedness) { value[0] = draw->pass->projection.m[0] * draw->pass->projection.m[5] < 0 ? -1 : 1; }

READER(read_light_direction) { pass_light_direction(draw->pass, value); }
READER(read_target_is_linear) { value[0] = draw->pass->pipeline.srgb; }

// With no perspective it is infinitely far away, and w is 0.
READER(read_eye) {
  float inverse[16] = {0};
  put_inverse(&draw->pass->view, inverse);
  memcpy(value, inverse + (pass_has_perspective(draw->pass) ? 12 : 8), 4 * sizeof *value);
}

static const Builtin BUILTINS[] = {
    {"u_time", read_time, 0, false},
    {"u_delta", read_delta, 0, false},
    {"u_frame", read_frame, 0, false},
    {"u_resolution", read_resolution, 0, false},
    {"u_density", read_density, 0, false},
    {"u_mouse", read_mouse, 0, false},
    {"u_model", read_model, 4, true},
    {"u_view", read_view, 4, false},
    {"u_projection", read_projection, 4, false},
    {"u_mvp", read_mvp, 4, true},
    {"u_normal_matrix", read_normal_matrix, 3, true},
    {"u_color", read_color, 0, true},
    {"u_texture", NULL, 0, false},
    {GLSL_PREMULTIPLY_UNIFORM, read_premultiply, 0, false},
    {GLSL_RESERVED_PREFIX "color", read_color, 0, true},
    {GLSL_RESERVED_PREFIX "normal_matrix", read_normal_matrix, 3, true},
    {GLSL_RESERVED_PREFIX "texture_premultiplied", read_texture_premultiplied, 0, false},
    {GLSL_RESERVED_PREFIX "texture_weighted", read_texture_weighted, 0, false},
    {GLSL_RESERVED_PREFIX "cuts_out", read_cuts_out, 0, false},
    {GLSL_RESERVED_PREFIX "gradient_form", read_output_form, 0, false},
    {GLSL_RESERVED_PREFIX "clip_form", read_output_form, 0, false},
    {GLSL_RESERVED_PREFIX "mask_form", read_output_form, 0, false},
    {GLSL_RESERVED_PREFIX "soft_form", read_output_form, 0, false},
    {GLSL_RESERVED_PREFIX "light_direction", read_light_direction, 0, false},
    {GLSL_RESERVED_PREFIX "light_color", read_light_color, 0, false},
    {GLSL_RESERVED_PREFIX "light_ambient", read_light_ambient, 0, false},
    {GLSL_RESERVED_PREFIX "handedness", read_handedness, 0, false},
    {GLSL_RESERVED_PREFIX "placing", read_model, 4, true},
    {GLSL_RESERVED_PREFIX "normal_placing", read_normal_matrix, 3, true},
    {GLSL_RESERVED_PREFIX "paint", read_color, 0, true},
    {GLSL_RESERVED_PREFIX "eye", read_eye, 0, false},
    {GLSL_RESERVED_PREFIX "target_is_linear", read_target_is_linear, 0, false},
};

static const Builtin HOST_VALUES[HOST_VALUE_COUNT] = {
    [HOST_TIME] = {.read = read_time},
    [HOST_DELTA] = {.read = read_delta},
    [HOST_FRAME_RATE] = {.read = read_frame_rate},
    [HOST_FRAME] = {.read = read_pass_frame},
    [HOST_DATE] = {.read = read_date},
    [HOST_DATE_FROM_ZERO] = {.read = read_date_from_zero},
    [HOST_RESOLUTION] = {.read = read_resolution},
    [HOST_RATIO] = {.read = read_ratio},
    [HOST_SURFACE_SIZE] = {.read = read_ratio},
    [HOST_MOUSE_UNIT] = {.read = read_unit_mouse},
    [HOST_MOUSE_SHADERTOY] = {.read = read_shadertoy_mouse},
    [HOST_PROGRESS] = {.read = read_progress},
    [HOST_FACE_BASIS] = {NULL, read_face_basis, 3, false},
    [HOST_MODEL] = {NULL, read_model, 4, true},
    [HOST_VIEW] = {NULL, read_scene_view, 4, false},
    [HOST_PROJECTION] = {NULL, read_scene_projection, 4, false},
    [HOST_MVP] = {NULL, read_mvp, 4, true},
    [HOST_VIEW_NORMAL_MATRIX] = {NULL, read_view_normal_matrix, 3, true},
    [HOST_CAMERA] = {.read = read_camera},
    [HOST_CAMERA_DISTANCE] = {.read = read_camera_distance},
    [HOST_NEAR] = {.read = read_near},
    [HOST_FAR] = {.read = read_far},
    [HOST_INVERSE_VIEW] = {NULL, read_inverse_view, 4, false},
    [HOST_INVERSE_PROJECTION] = {NULL, read_inverse_projection, 4, false},
};

const Builtin *builtin_find(const char *name, const HostUniform *dialect) {
  for (; dialect && dialect->name; dialect++)
    if (strcmp(dialect->name, name) == 0) return &HOST_VALUES[dialect->value];
  for (size_t i = 0; i < COUNT_OF(BUILTINS); i++)
    if (strcmp(BUILTINS[i].name, name) == 0) return &BUILTINS[i];
  return NULL;
}

void builtin_read(const Builtin *builtin, const DrawInputs *draw, const ValueType *type, float value[16]) {
  memset(value, 0, 16 * sizeof *value);
  if (!builtin->read) return;
  builtin->read(draw, value);
  int size = builtin->matrix_size;
  if (size == 0 || (size == type->rows && size == type->columns)) return;
  float given[16];
  memcpy(given, value, sizeof given);
  for (int column = 0; column < type->columns; column++)
    for (int row = 0; row < type->rows; row++)
      value[column * type->rows + row] =
          column < size && row < size ? given[column * size + row] : (float)(row == column);
}

bool builtin_counts_frames(const Builtin *builtin) {
  return builtin && (builtin->read == read_pass_frame || builtin->read == read_frame);
}
