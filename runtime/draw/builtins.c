#include "draw/builtins.h"

#include "media/glsl.h"

FrameInfo frame_info;

#define READER(name) static void name(const DrawInputs *draw __attribute__((unused)), float value[16])

READER(read_time) { value[0] = (float)frame_info.time; }
READER(read_delta) { value[0] = (float)frame_info.delta; }
READER(read_frame) { value[0] = (float)frame_info.frame; }
READER(read_model) { memcpy(value, draw->model, sizeof(Matrix)); }
READER(read_view) { memcpy(value, &draw->pass->view, sizeof(Matrix)); }
READER(read_projection) { memcpy(value, &draw->pass->projection, sizeof(Matrix)); }
READER(read_normal_matrix) { matrix_for_normals(value, draw->model); }
READER(read_color) { memcpy(value, draw->color, 4 * sizeof(float)); }
READER(read_premultiply) { value[0] = draw->premultiply_output; }
READER(read_texture_premultiplied) { value[0] = draw->texture_premultiplied; }
READER(read_light_color) { memcpy(value, draw->pass->light.color, 3 * sizeof(float)); }
READER(read_light_ambient) { memcpy(value, draw->pass->light.ambient, 3 * sizeof(float)); }

READER(read_resolution) {
  value[0] = (float)draw->pass->canvas->spec.width;
  value[1] = (float)draw->pass->canvas->spec.height;
  value[2] = 1;
}

READER(read_mouse) {
  value[0] = (float)(frame_info.mouse[0] * draw->pass->canvas->spec.width);
  value[1] = (float)(frame_info.mouse[1] * draw->pass->canvas->spec.height);
}

READER(read_mvp) {
  Matrix product;
  matrix_multiply(&product, &draw->pass->projection, &draw->pass->view);
  matrix_multiply(&product, &product, draw->model);
  memcpy(value, &product, sizeof product);
}

READER(read_handedness) { value[0] = draw->pass->projection.m[0] * draw->pass->projection.m[5] < 0 ? -1 : 1; }

READER(read_light_direction) {
  const Pass *pass = draw->pass;
  const float *given = pass->light.direction, *view = pass->view.m;
  float down = pass->projection.m[5] < 0 ? -given[1] : given[1];
  for (int i = 0; i < 3; i++, view += 4)
    value[i] = pass->light.kind == LIGHT_IN_WORLD ? given[i]
                                                  : view[0] * given[0] + view[1] * down + view[2] * given[2];
}

static const Builtin BUILTINS[] = {
    {"u_time", read_time, 0, false},
    {"u_delta", read_delta, 0, false},
    {"u_frame", read_frame, 0, false},
    {"u_resolution", read_resolution, 0, false},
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
    {GLSL_RESERVED_PREFIX "light_direction", read_light_direction, 0, false},
    {GLSL_RESERVED_PREFIX "light_color", read_light_color, 0, false},
    {GLSL_RESERVED_PREFIX "light_ambient", read_light_ambient, 0, false},
    {GLSL_RESERVED_PREFIX "handedness", read_handedness, 0, false},
};

const Builtin *builtin_find(const char *name) {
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
