#include "libraries/gfx_paths.h"

#include "draw/path.h"
#include "formats/svg/path_data.h"
#include "libraries/libraries.h"
#include "lua/option_table.h"
#include "lua/vector.h"

#include <math.h>

static bool charge(lua_State *L, Handle *box, Error *error) {
  Path *path = box->object;
  if (!path) return true; // a finalizer has released it
  size_t before = path->charged;
  if (!path_charge(path, error)) return false;
  if (path->charged > before) box->charge += garbage_charge(L, path->charged - before);
  return true;
}

// Sketches make paths in every frame, so the collector must know what they weigh.
static void account_for(lua_State *L, Handle *box) {
  Error error;
  if (!WITH_ROOM(L, charge(L, box, &error))) raise_error(L, &error);
}

int path_box_finish(lua_State *L, Handle *box) {
  Path *path = box->object;
  object_record(path, path->curves.steps.items, path->curves.steps.count * sizeof(CurveStep));
  account_for(L, box);
  return 1;
}

static int l_new_path(lua_State *L) {
  static const char *const RULES[] = {"nonzero", "evenodd", NULL};
  bool has_data = !lua_istable(L, 1);
  args_at_most(L, 1 + has_data);
  if (has_data && !lua_isnoneornil(L, 1) && lua_type(L, 1) != LUA_TSTRING) raise_type(L, 1, "string");
  size_t length = 0;
  const char *data = has_data ? lua_tolstring(L, 1, &length) : NULL;
  FillRule rule = FILL_NONZERO;
  arg_options(L, 1 + has_data, (Option[]){{"rule", OPTION_WORD, 0, RULES, 0, 0}, {0}}, &rule);
  Handle *box = box_push(L, &PATH_TYPE);
  Path *path = box->object = path_new(rule);
  Error error;
  if (data && !path_data_read(data, length, &path->curves, &error)) raise_argument(L, 1, "%s", error.message);
  return path_box_finish(L, box);
}

static double checked(lua_State *L, int index, double number) {
  if (!(fabs(number) <= CURVES_MAX_COORDINATE))
    raise_argument(L, index, "a path's numbers must be finite and at most 1e9, not %g", number);
  return number;
}

static double arg_coordinate(lua_State *L, int index) { return checked(L, index, arg_number(L, index)); }

// Reads two numbers, a vector or a list, and returns the index after it. `size` is the most that it may have.
static int arg_place(lua_State *L, int index, int size, double *place) {
  if (!lua_istable(L, index) && !lua_isuserdata(L, index)) {
    place[0] = arg_coordinate(L, index);
    place[1] = arg_coordinate(L, index + 1);
    return index + 2;
  }
  int count = value_to_numbers(L, index, place, size);
  if (count < 2) raise_type(L, index, size == 2 ? "number or vec2" : "number, vec2 or vec3");
  for (int i = 0; i < count; i++) checked(L, index, place[i]);
  return index + 1;
}

// The arguments end before `end`, and `numbers` is what they came to.
static Curves *begin_step(lua_State *L, int end, const char *kind, const double *numbers, size_t count) {
  args_at_most(L, end - 1);
  Path *path = arg_object(L, 1, &PATH_TYPE);
  if (path->curves.steps.count >= CURVES_MAX_STEPS) raise_message(L, CURVES_TOO_LONG);
  path_will_change(path, kind, 1);
  object_record(path, numbers, count * sizeof *numbers);
  return &path->curves;
}

// Returns the path, so that calls chain.
static int end_step(lua_State *L) {
  lua_settop(L, 1);
  account_for(L, lua_touserdata(L, 1));
  return 1;
}

static int l_move(lua_State *L) {
  double to[2];
  arg_object(L, 1, &PATH_TYPE);
  curves_move(begin_step(L, arg_place(L, 2, 2, to), "M", to, 2), to);
  return end_step(L);
}

static int l_line(lua_State *L) {
  double to[2];
  arg_object(L, 1, &PATH_TYPE);
  curves_line(begin_step(L, arg_place(L, 2, 2, to), "L", to, 2), to);
  return end_step(L);
}

static int l_curve(lua_State *L) {
  double points[6];
  arg_object(L, 1, &PATH_TYPE);
  int next = arg_place(L, arg_place(L, 2, 2, points), 2, points + 2);
  if (next > lua_gettop(L))
    curves_quadratic(begin_step(L, next, "Q", points, 4), points, points + 2);
  else
    curves_cubic(begin_step(L, arg_place(L, next, 2, points + 4), "C", points, 6), points, points + 2,
                 points + 4);
  return end_step(L);
}

static int l_arc(lua_State *L) {
  Arc arc = {0};
  arg_object(L, 1, &PATH_TYPE);
  int next = arg_place(L, 2, 2, arc.centre);
  arc.radii[0] = arc.radii[1] = fabs(arg_coordinate(L, next));
  arc.from = arg_coordinate(L, next + 1);
  arc.sweep = fmin(fmax(arg_coordinate(L, next + 2) - arc.from, -2 * M_PI), 2 * M_PI);
  Curves *curves = begin_step(L, next + 3, "A", (const double *)&arc, sizeof arc / sizeof(double));
  double start[2];
  arc_point(&arc, arc.from, start);
  curves_line(curves, start);
  curves_arc(curves, &arc);
  return end_step(L);
}

static int l_close(lua_State *L) {
  curves_close(begin_step(L, 2, "Z", (double[1]){0}, 0));
  return end_step(L);
}

// The numbers are all known before anything may run the collector.
static int give_numbers(lua_State *L, int count, const double *numbers) {
  account_for(L, lua_touserdata(L, 1));
  for (int i = 0; i < count; i++) lua_pushnumber(L, numbers[i]);
  return count;
}

static int l_length(lua_State *L) {
  args_at_most(L, 1);
  return give_numbers(L, 1, (double[]){path_length(arg_object(L, 1, &PATH_TYPE))});
}

static void locate(lua_State *L, double place[3]) {
  args_at_most(L, 2);
  Path *path = arg_object(L, 1, &PATH_TYPE);
  path_locate(path, arg_number(L, 2), place, place + 2);
}

static int l_point(lua_State *L) {
  double place[3];
  locate(L, place);
  return give_numbers(L, 2, place);
}

static int l_angle(lua_State *L) {
  double place[3];
  locate(L, place);
  return give_numbers(L, 1, place + 2);
}

static int l_bounds(lua_State *L) {
  args_at_most(L, 1);
  Box box = path_bounds(arg_object(L, 1, &PATH_TYPE));
  account_for(L, lua_touserdata(L, 1));
  vector_push(L, 2, (double[]){box.x, box.y});
  vector_push(L, 2, (double[]){box.x + box.width, box.y + box.height});
  return 2;
}

void arg_draw_path(lua_State *L) {
  args_at_most(L, 1);
  Error error;
  if (!draw_path(arg_object(L, 1, &PATH_TYPE), &error)) raise_error(L, &error);
  account_for(L, lua_touserdata(L, 1));
}

static int l_bezier(lua_State *L) {
  float controls[12];
  int next = 1;
  for (int i = 0; i < 4; i++) {
    double place[3] = {0};
    next = arg_place(L, next, 3, place);
    for (int axis = 0; axis < 3; axis++) controls[3 * i + axis] = (float)place[axis];
  }
  args_at_most(L, next - 1);
  draw_bezier(controls);
  return 0;
}

void gfx_open_paths(lua_State *L) {
  static const luaL_Reg METHODS[] = {
      {"move", l_move},     {"line", l_line},   {"curve", l_curve}, {"arc", l_arc},       {"close", l_close},
      {"length", l_length}, {"point", l_point}, {"angle", l_angle}, {"bounds", l_bounds}, {0}};
  library_add(L, "gfx", (luaL_Reg[]){{"new_path", l_new_path}, {"bezier", l_bezier}, {0}});
  box_define(L, &PATH_TYPE, METHODS);
}
