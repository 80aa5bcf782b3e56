// Reads the arguments of the transforms and cameras that `mat4` and `gfx` share.
#include "lua/mat4.h"

#include "lua/args.h"
#include "render/state.h"

static const double DEFAULT_NEAR = 0.1, DEFAULT_FAR = 1000;

static void read_last_point(lua_State *L, int index, int least, double point[3]) {
  args_at_most(L, arg_point(L, index, least, point) - 1);
}

// Whether a point that may be left out is given. Nils in place of its numbers leave it out.
static bool has_last_point(lua_State *L, int index) {
  args_at_most(L, index + 2);
  return args_given(L) >= index;
}

void mat4_apply_translation(lua_State *L, Matrix *matrix) {
  float plain[3] = {0};
  if (args_plain_floats(L, 1, 2, 3, plain)) {
    matrix_translate(matrix, plain[0], plain[1], plain[2]);
    return;
  }
  double offset[3] = {0, 0, 0};
  read_last_point(L, 1, 2, offset);
  matrix_translate(matrix, (float)offset[0], (float)offset[1], (float)offset[2]);
}

void mat4_apply_rotation(lua_State *L, Matrix *matrix) {
  double angle = arg_number(L, 1), axis[3];
  if (stack_count(L) == 1 || !has_last_point(L, 2)) {
    matrix_rotate_z(matrix, angle);
    return;
  }
  read_last_point(L, 2, 3, axis);
  Error error;
  if (!matrix_rotate(matrix, angle, axis, &error)) raise_argument(L, 2, "%s", error.message);
}

void mat4_apply_scaling(lua_State *L, Matrix *matrix) {
  double factors[3] = {1, 1, 1};
  if (lua_gettop(L) == 1 && lua_isnumber(L, 1))
    factors[0] = factors[1] = factors[2] = lua_tonumber(L, 1);
  else
    read_last_point(L, 1, 2, factors);
  matrix_scale(matrix, (float)factors[0], (float)factors[1], (float)factors[2]);
}

void mat4_read_perspective(lua_State *L, Matrix *matrix) {
  double fovy = arg_number(L, 1), aspect = arg_number_or(L, 2, state_aspect());
  double near = arg_number_or(L, 3, DEFAULT_NEAR), far = arg_number_or(L, 4, DEFAULT_FAR);
  args_at_most(L, 4);
  Error error;
  if (!matrix_perspective(matrix, fovy, aspect, near, far, &error)) raise_error(L, &error);
}

void mat4_read_frustum(lua_State *L, Matrix *matrix) {
  double planes[6];
  for (int i = 0; i < 6; i++) planes[i] = arg_number(L, i + 1);
  args_at_most(L, 6);
  Error error;
  if (!matrix_frustum(matrix, planes, &error)) raise_error(L, &error);
}

void mat4_read_ortho(lua_State *L, Matrix *matrix) {
  double planes[6];
  for (int i = 0; i < 4; i++) planes[i] = arg_number(L, i + 1);
  planes[4] = arg_number_or(L, 5, -1);
  planes[5] = arg_number_or(L, 6, 1);
  args_at_most(L, 6);
  Error error;
  if (!matrix_ortho(matrix, planes, &error)) raise_error(L, &error);
}

void mat4_read_look_at(lua_State *L, Matrix *matrix) {
  double eye[3], center[3], up[3] = {0, 1, 0};
  int next = arg_point(L, arg_point(L, 1, 3, eye), 3, center);
  if (has_last_point(L, next)) read_last_point(L, next, 3, up);
  Error error;
  if (!matrix_look_at(matrix, eye, center, up, &error)) raise_error(L, &error);
}
