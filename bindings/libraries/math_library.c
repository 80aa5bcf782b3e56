// What Luster adds to `math`, and the colour spaces, which are arithmetic too.
#include "base/color.h"
#include "base/easing.h"
#include "base/noise.h"
#include "base/text.h"
#include "libraries/libraries.h"
#include "lua/args.h"
#include "lua/vector.h"

#include <math.h>
#include <string.h>

enum { MAX_OPERANDS = 5 };

static int l_noise(lua_State *L) {
  args_at_most(L, 4);
  double x = arg_number(L, 1), y = arg_number_or(L, 2, 0), z = arg_number_or(L, 3, 0);
  stack_push_number(L, noise_at(x, y, z, arg_number_or(L, 4, 0)));
  return 1;
}

// As in GLSL, it works on each component of vectors of one size, and a number stands for all of them.
static int apply(lua_State *L, int count, double (*function)(const double *operands)) {
  args_at_most(L, count);
  const Vector *vectors[MAX_OPERANDS], *first = NULL;
  double operands[MAX_OPERANDS], results[4];
  for (int i = 0; i < count; i++) {
    vectors[i] = vector_test(L, i + 1);
    if (!vectors[i]) operands[i] = arg_number(L, i + 1);
    if (!first) first = vectors[i];
    if (vectors[i] && vectors[i]->size != first->size)
      raise_argument(L, i + 1, "number or vec%d expected, got vec%d", first->size, vectors[i]->size);
  }
  if (!first) {
    lua_pushnumber(L, function(operands));
    return 1;
  }
  for (int component = 0; component < first->size; component++) {
    for (int i = 0; i < count; i++)
      if (vectors[i]) operands[i] = vectors[i]->values[component];
    results[component] = function(operands);
  }
  (first->is_color ? vector_push_color : vector_push)(L, first->size, results);
  return 1;
}

static double mix(const double *n) { return n[0] * (1 - n[2]) + n[1] * n[2]; }
static double clamp(const double *n) { return fmin(fmax(n[0], n[1]), n[2]); }
static double remap(const double *n) { return mix((double[]){n[3], n[4], (n[0] - n[1]) / (n[2] - n[1])}); }

static double smoothstep(const double *n) {
  if (n[0] == n[1]) return n[2] >= n[0];
  double part = clamp((double[]){(n[2] - n[0]) / (n[1] - n[0]), 0, 1});
  return part * part * (3 - 2 * part);
}

static int l_mix(lua_State *L) { return apply(L, 3, mix); }
static int l_remap(lua_State *L) { return apply(L, 5, remap); }
static int l_smoothstep(lua_State *L) { return apply(L, 3, smoothstep); }

// Integers stay so, since they are often indices.
static int l_clamp(lua_State *L) {
  if (lua_gettop(L) != 3 || !lua_isinteger(L, 1) || !lua_isinteger(L, 2) || !lua_isinteger(L, 3))
    return apply(L, 3, clamp);
  int higher = lua_compare(L, 1, 2, LUA_OPLT) ? 2 : 1;
  lua_pushvalue(L, lua_compare(L, 3, higher, LUA_OPLT) ? 3 : higher);
  return 1;
}

static int l_ease(lua_State *L) {
  static const char IN_SHADERS[] = "ease_";
  args_at_most(L, 2);
  const char *name = arg_string(L, 1);
  if (string_starts_with(name, IN_SHADERS)) {
    lua_pushstring(L, name + strlen(IN_SHADERS));
    lua_replace(L, 1);
  }
  int easing = arg_word(L, 1, EASING_NAMES, "easing");
  lua_pushnumber(L, easing_at(easing, arg_number(L, 2)));
  return 1;
}

// Drawing from `math.random`, the upvalue, makes it follow seeds, saves and rewinding.
static double draw_uniform(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_call(L, 0, 1);
  return lua_tonumber(L, -1);
}

// The Box-Muller transform.
static int l_gaussian(lua_State *L) {
  args_at_most(L, 2);
  double mean = arg_number_or(L, 1, 0), deviation = arg_number_or(L, 2, 1);
  double radius = sqrt(-2 * log(1 - draw_uniform(L)));
  lua_pushnumber(L, mean + deviation * radius * cos(2 * M_PI * draw_uniform(L)));
  return 1;
}

static int convert_color(lua_State *L, void (*convert)(const double given[3], double rgb[3])) {
  args_at_most(L, 3);
  double given[3], rgb[3];
  for (int i = 0; i < 3; i++) given[i] = arg_number(L, i + 1);
  convert(given, rgb);
  vector_push_color(L, 3, rgb);
  return 1;
}

static int l_hsv(lua_State *L) { return convert_color(L, color_from_hsv); }
static int l_hsl(lua_State *L) { return convert_color(L, color_from_hsl); }
static int l_oklch(lua_State *L) { return convert_color(L, color_from_oklch); }

void math_open_library(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"noise", l_noise},
                                       {"mix", l_mix},
                                       {"clamp", l_clamp},
                                       {"smoothstep", l_smoothstep},
                                       {"remap", l_remap},
                                       {"ease", l_ease},
                                       {0}};
  library_add(L, "math", FUNCTIONS);
  library_add(L, "gfx", (luaL_Reg[]){{"hsv", l_hsv}, {"hsl", l_hsl}, {"oklch", l_oklch}, {0}});
  lua_getglobal(L, "math");
  lua_getfield(L, -1, "random");
  lua_pushcclosure(L, l_gaussian, 1);
  lua_setfield(L, -2, "gaussian");
  lua_pop(L, 1);
}
