#include "lua/args.h"

#include "base/color.h"
#include "base/memory.h"
#include "base/root.h"
#include "base/words.h"
#include "lua/vector.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Scripts see errors as strings, so the place of one in a shader or asset is remembered here.
static struct {
  Error error;
  char text[sizeof(Error) + 32];
} last_placed;
ROOT_STATE(last_placed, LIFETIME_RUN, NULL)

static _Noreturn void raise_top(lua_State *L) {
  lua_error(L);
  abort();
}

void raise_error(lua_State *L, const Error *error) {
  if (!error->file[0]) raise_message(L, "%s", error->message);
  if (error->line == 0) raise_message(L, "%s: %s", error->file, error->message);
  last_placed.error = *error;
  snprintf(last_placed.text, sizeof last_placed.text, "%s:%d: %s", error->file, error->line, error->message);
  lua_pushstring(L, last_placed.text);
  raise_top(L);
}

const Error *raised_error(const char *message) {
  return last_placed.text[0] && strstr(message, last_placed.text) ? &last_placed.error : NULL;
}

void raise_message(lua_State *L, const char *format, ...) {
  char message[sizeof(Error)];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  luaL_where(L, 1);
  lua_pushstring(L, message);
  lua_concat(L, 2);
  raise_top(L);
}

static bool is_in_shape_call(lua_State *L) {
  static const char *const SHAPES[] = {"rect", "circle", "ellipse", "arc", "polygon"};
  lua_Debug call;
  if (!lua_getstack(L, 0, &call) || !lua_checkstack(L, 5)) return false;
  int top = lua_gettop(L);
  bool found = false;
  lua_getinfo(L, "f", &call);
  lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_getfield(L, -1, LUA_GNAME); // the first globals, which no script touches
  lua_getfield(L, -1, "gfx");
  for (size_t i = 0; i < COUNT_OF(SHAPES); i++, lua_pop(L, 1)) {
    lua_getfield(L, -1, SHAPES[i]);
    found |= lua_rawequal(L, -1, top + 1);
  }
  lua_settop(L, top);
  return found;
}

// LÖVE's shapes start with a mode, which is then the cause of whatever else seems wrong.
static void blame_shape_mode(lua_State *L) {
  static const char *const MODES[] = {"fill", "line", NULL};
  if (lua_type(L, 1) != LUA_TSTRING || words_find(MODES, lua_tostring(L, 1)) < 0 || !is_in_shape_call(L))
    return;
  luaL_argerror(
      L, 1,
      lua_pushfstring(L, "leave out \"%s\": shapes take no mode, and are filled until gfx.outline(true)",
                      lua_tostring(L, 1)));
}

void raise_argument(lua_State *L, int index, const char *format, ...) {
  blame_shape_mode(L);
  char message[sizeof(Error)];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  luaL_argerror(L, index, message);
  abort();
}

void raise_type(lua_State *L, int index, const char *expected) {
  raise_argument(L, index, "%s expected, got %s", expected, value_type_name(L, index));
}

void raise_surplus(lua_State *L, int most) {
  lua_Debug call;
  bool is_method =
      lua_getstack(L, 0, &call) && lua_getinfo(L, "n", &call) && strcmp(call.namewhat, "method") == 0;
  raise_argument(L, most + 1, "surplus argument: this form takes %d, got %d", most - is_method,
                 lua_gettop(L) - is_method);
}

const char *value_type_name(lua_State *L, int index) {
  if (lua_type(L, index) != LUA_TUSERDATA || luaL_getmetafield(L, index, "__name") == LUA_TNIL)
    return luaL_typename(L, index);
  const char *name = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "userdata";
  lua_pop(L, 1);
  return name;
}

bool check_range(double value, double least, double most, Error *error) {
  return (value >= least && value <= most) ||
         error_set(error, "expected a number from %.10g to %.10g, got %.14g", least, most, value);
}

double arg_between(lua_State *L, int index, double least, double most) {
  double value = arg_number(L, index);
  Error error;
  if (!check_range(value, least, most, &error)) raise_argument(L, index, "%s", error.message);
  return value;
}

int arg_int(lua_State *L, int index, int least, int most) {
  double value = floor(arg_number(L, index));
  return (int)(value >= least && value <= most ? value : arg_between(L, index, least, most));
}

void arg_area(lua_State *L, int first, double area[4]) {
  for (int i = 0; i < 4; i++) {
    arg_int(L, first + i, i < 2 ? -ARG_MAX_COORDINATE : 0, ARG_MAX_COORDINATE);
    area[i] = lua_tonumber(L, first + i);
  }
}

bool arg_boolean(lua_State *L, int index) {
  if (!lua_isboolean(L, index)) raise_type(L, index, "boolean");
  return lua_toboolean(L, index);
}

const char *value_to_string(lua_State *L, int index, Error *error) {
  if (lua_type(L, index) != LUA_TSTRING)
    error_set(error, "string expected, got %s", value_type_name(L, index));
  else if (strlen(lua_tostring(L, index)) != lua_rawlen(L, index))
    error_set(error, "the string holds a zero byte");
  else
    return lua_tostring(L, index);
  return NULL;
}

const char *arg_string(lua_State *L, int index) {
  Error error;
  const char *string = value_to_string(L, index, &error);
  if (!string) raise_argument(L, index, "%s", error.message);
  return string;
}

int arg_word(lua_State *L, int index, const char *const *words, const char *kind) {
  const char *word = arg_string(L, index);
  int position = words_find(words, word);
  if (position >= 0) return position;
  Error error;
  words_reject(words, word, kind, &error);
  raise_argument(L, index, "%s", error.message);
}

int arg_point(lua_State *L, int index, int least, double point[3]) {
  int is_number;
  point[0] = lua_tonumberx(L, index, &is_number);
  if (is_number) {
    point[1] = arg_number(L, index + 1);
    if (least == 2 && lua_gettop(L) < index + 2) return index + 2;
    point[2] = least == 2 ? arg_number_or(L, index + 2, point[2]) : arg_number(L, index + 2);
    return index + 3;
  }
  const Vector *vector = vector_test(L, index);
  if (!vector || vector->size < least || vector->size > 3)
    raise_type(L, index, least == 2 ? "number, vec2 or vec3" : "number or vec3");
  memcpy(point, vector->values, (size_t)vector->size * sizeof *point);
  return index + 1;
}

int value_to_numbers(lua_State *L, int index, double *numbers, int most) {
  int type = lua_type(L, index);
  if (type == LUA_TNUMBER) {
    numbers[0] = lua_tonumber(L, index);
    return 1;
  }
  const Vector *vector = vector_test(L, index);
  if (vector && vector->size <= most) {
    memcpy(numbers, vector->values, (size_t)vector->size * sizeof *numbers);
    return vector->size;
  }
  if (type != LUA_TTABLE || lua_rawlen(L, index) > (size_t)most) return -1;
  int count = (int)lua_rawlen(L, index);
  for (int i = 0; i < count; i++) {
    bool is_number = lua_rawgeti(L, index, i + 1) == LUA_TNUMBER;
    numbers[i] = lua_tonumber(L, -1);
    lua_pop(L, 1);
    if (!is_number) return -1;
  }
  return count;
}

// One number is a grey, and two are a grey and an alpha.
static void spread_channels(const double *numbers, int count, float color[4]) {
  for (int i = 0; i < 3; i++) color[i] = (float)numbers[count < 3 ? 0 : i];
  color[3] = count % 2 == 0 ? (float)numbers[count - 1] : 1;
}

static bool parse_hex_color(const char *text, float color[4], Error *error) {
  return color_parse(text, color) ||
         error_set(error, "'%.40s' is not a colour: write \"#rrggbb\" or \"#rrggbbaa\"", text);
}

static int read_named_channels(lua_State *L, int index, double numbers[4]) {
  static const char *const NAMES[] = {"r", "g", "b", "a"};
  index = lua_absindex(L, index);
  for (int i = 0; i < 4; i++) {
    lua_pushstring(L, NAMES[i]);
    bool is_number = lua_rawget(L, index) == LUA_TNUMBER;
    numbers[i] = lua_tonumber(L, -1);
    lua_pop(L, 1);
    if (!is_number) return i == 3 ? 3 : -1;
  }
  return 4;
}

bool value_to_color(lua_State *L, int index, float color[4], Error *error) {
  if (lua_type(L, index) == LUA_TSTRING) {
    const char *text = value_to_string(L, index, error);
    return text && parse_hex_color(text, color, error);
  }
  double numbers[4];
  int count = value_to_numbers(L, index, numbers, 4);
  if (count == 0) count = read_named_channels(L, index, numbers);
  if (count < 1)
    return error_set(error, "colour expected (a grey level, {r, g, b[, a]}, a vector or \"#rrggbb\"), got %s",
                     lua_istable(L, index) ? "another kind of table" : value_type_name(L, index));
  spread_channels(numbers, count, color);
  return true;
}

void arg_color(lua_State *L, int index, float color[4]) {
  if (lua_type(L, index) == LUA_TNUMBER) {
    int count = lua_gettop(L) - index + 1;
    double numbers[4] = {0};
    args_at_most(L, index + 3);
    if (count % 2 == 0 && lua_isnil(L, -1)) count--; // only alpha may be nil
    for (int i = 0; i < count; i++) numbers[i] = arg_number(L, index + i);
    spread_channels(numbers, count, color);
    return;
  }
  Error error;
  if (!value_to_color(L, index, color, &error)) raise_argument(L, index, "%s", error.message);
  args_at_most(L, index + 1);
  color[3] *= (float)arg_number_or(L, index + 1, 1);
}
