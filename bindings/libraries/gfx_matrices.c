#include "libraries/libraries.h"
#include "lua/args.h"
#include "lua/mat4.h"
#include "render/state.h"

static const char *const MATRIX_NAMES[] = {"model", "view", "projection", "modelview", "mvp", NULL};
static const char *const SETTABLE_NAMES[] = {"model", "view", "projection", NULL};
enum { MODEL, VIEW, PROJECTION, MODELVIEW, MVP };

static int l_push(lua_State *L) {
  args_at_most(L, 0);
  Error error;
  if (!state_push(&error)) raise_error(L, &error);
  return 0;
}

static int close_guard(lua_State *L) {
  Error unused;
  for (int depth = *(int *)lua_touserdata(L, 1); state_depth() > depth;) state_pop(&unused);
  return 0;
}

void gfx_guard_state(lua_State *L) {
  *(int *)lua_newuserdatauv(L, sizeof(int), 0) = state_depth();
  if (luaL_newmetatable(L, "state guard")) luaL_setfuncs(L, (luaL_Reg[]){{"__close", close_guard}, {0}}, 0);
  lua_setmetatable(L, -2);
  lua_toclose(L, -1);
}

static int l_pop(lua_State *L) {
  args_at_most(L, 0);
  Error error;
  if (!state_pop(&error)) raise_error(L, &error);
  return 0;
}

static int l_translate(lua_State *L) {
  mat4_apply_translation(L, &state.model);
  return 0;
}

static int l_rotate(lua_State *L) {
  mat4_apply_rotation(L, &state.model);
  return 0;
}

static int l_scale(lua_State *L) {
  mat4_apply_scaling(L, &state.model);
  return 0;
}

static int l_multiply(lua_State *L) {
  args_at_most(L, 1);
  matrix_multiply(&state.model, &state.model, mat4_check(L, 1));
  return 0;
}

static int l_identity(lua_State *L) {
  args_at_most(L, 0);
  state.model = MATRIX_IDENTITY;
  return 0;
}

static int l_look_at(lua_State *L) {
  Matrix view;
  mat4_read_look_at(L, &view);
  state_set_view(&view);
  return 0;
}

static int set_projection(lua_State *L, void (*read)(lua_State *, Matrix *), bool tests_depth) {
  Matrix projection;
  read(L, &projection);
  state_set_projection(&projection);
  if (tests_depth) state_test_depth();
  return 0;
}

static int l_perspective(lua_State *L) { return set_projection(L, mat4_read_perspective, true); }
static int l_frustum(lua_State *L) { return set_projection(L, mat4_read_frustum, true); }
static int l_ortho(lua_State *L) { return set_projection(L, mat4_read_ortho, false); }

static int l_screen(lua_State *L) {
  args_at_most(L, 0);
  state_use_2d();
  return 0;
}

static Matrix current_matrix(int which) {
  const Pass *pass = &state.setup.pass;
  if (which == VIEW) return pass->view;
  if (which == PROJECTION) return pass->projection;
  Matrix matrix = state.model;
  if (which != MODEL)
    matrix_multiply(&matrix, which == MVP ? &state.setup.view_projection : &pass->view, &matrix);
  return matrix;
}

static int l_get_matrix(lua_State *L) {
  args_at_most(L, 1);
  Matrix matrix = current_matrix(arg_word(L, 1, MATRIX_NAMES, "matrix"));
  mat4_push(L, &matrix);
  return 1;
}

static int l_set_matrix(lua_State *L) {
  args_at_most(L, 2);
  int which = arg_word(L, 1, SETTABLE_NAMES, "matrix");
  const Matrix *matrix = mat4_check(L, 2);
  if (which == MODEL)
    state.model = *matrix;
  else
    (which == VIEW ? state_set_view : state_set_projection)(matrix);
  return 0;
}

// A viewport of negative height turns GLU's window coordinates into the mouse's.
static int map_point(lua_State *L, Mapping map) {
  double point[3];
  args_at_most(L, arg_point(L, 1, 3, point) - 1);
  const Pass *pass = &state.setup.pass;
  Rect pixels = pass->pipeline.viewport;
  double density = pass->canvas->density;
  double viewport[4] = {pixels.x / density, (pass->canvas->spec.height - pixels.y) / density,
                        pixels.width / density, -pixels.height / density};
  Matrix modelview = current_matrix(MODELVIEW);
  return mat4_push_mapped(L, map, point, &modelview, &pass->projection, viewport);
}

static int l_project(lua_State *L) { return map_point(L, matrix_project); }
static int l_unproject(lua_State *L) { return map_point(L, matrix_unproject); }

void gfx_open_matrices(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"push", l_push},
                                       {"pop", l_pop},
                                       {"translate", l_translate},
                                       {"rotate", l_rotate},
                                       {"scale", l_scale},
                                       {"multiply", l_multiply},
                                       {"identity", l_identity},
                                       {"look_at", l_look_at},
                                       {"perspective", l_perspective},
                                       {"frustum", l_frustum},
                                       {"ortho", l_ortho},
                                       {"screen", l_screen},
                                       {"get_matrix", l_get_matrix},
                                       {"set_matrix", l_set_matrix},
                                       {"project", l_project},
                                       {"unproject", l_unproject},
                                       {0}};
  library_add(L, "gfx", FUNCTIONS);
}
