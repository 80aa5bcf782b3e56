// Reading Lua arguments. Each reader returns a valid value or raises an error that names the argument.
#pragma once

#include "base/error.h"
#include "lua/internals.h"

#include <lauxlib.h>
#include <lua.h>
#include <stddef.h>

enum { ARG_MAX_COORDINATE = 1 << 20 };

// Raises a runtime error, which keeps its own file and line if it has them.
_Noreturn void raise_error(lua_State *L, const Error *error);
_Noreturn void raise_message(lua_State *L, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void raise_argument(lua_State *L, int index, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void raise_type(lua_State *L, int index, const char *expected);
_Noreturn void raise_surplus(lua_State *L, int most);
// The fault last raised by raise_error with a place of its own, if `message` is its text; else NULL.
const Error *raised_error(const char *message);

// "number", "texture", "vec3"...; the text lives as long as the value.
const char *value_type_name(lua_State *L, int index);

// Returns the number of arguments.
static inline int args_at_most(lua_State *L, int most) {
  int count = stack_count(L);
  if (count > most) raise_surplus(L, most);
  return count;
}

// The number of arguments, without the nils at the end.
static inline int args_given(lua_State *L) {
  int count = lua_gettop(L);
  while (count > 0 && lua_isnil(L, count)) count--;
  return count;
}

// Any number, NaN and infinity included.
static inline double arg_number(lua_State *L, int index) {
  double value;
  if (stack_number(L, index, &value)) return value;
  int is_number;
  value = lua_tonumberx(L, index, &is_number);
  if (!is_number) raise_type(L, index, "number");
  return value;
}

static inline float arg_float(lua_State *L, int index) { return (float)arg_number(L, index); }

// The short way through the commonest calls: true if the arguments from `first` on are `fewest` to `most`
// numbers. Otherwise the caller reads them in full, and so gives the same errors.
static inline bool args_plain_floats(lua_State *L, int first, int fewest, int most, float *numbers) {
  int count = stack_count(L) - first + 1;
  if (count < fewest || count > most) return false;
#pragma GCC unroll 4
  for (int i = 0; i < most; i++) {
    double number;
    if (i >= count) break;
    if (!stack_number(L, first + i, &number)) return false;
    numbers[i] = (float)number;
  }
  return true;
}

static inline double arg_number_or(lua_State *L, int index, double fallback) {
  double value;
  if (stack_number(L, index, &value)) return value;
  return lua_isnoneornil(L, index) ? fallback : arg_number(L, index);
}

double arg_between(lua_State *L, int index, double least, double most);
// Rounds down.
int arg_int(lua_State *L, int index, int least, int most);
// Reads x, y, width and height, each of which rounds down to at most ARG_MAX_COORDINATE.
void arg_area(lua_State *L, int first, double area[4]);
bool arg_boolean(lua_State *L, int index);
// Holds no zero byte.
const char *arg_string(lua_State *L, int index);
// The word's position in a NULL-ended list.
int arg_word(lua_State *L, int index, const char *const *words, const char *kind);
// Reads x, y, z or a vec3 and returns the index after it. Where `least` is 2, a vec2 does too, and z keeps
// its value if it is not given.
int arg_point(lua_State *L, int index, int least, double point[3]);
// Reads the arguments from `index` to the last as one colour.
void arg_color(lua_State *L, int index, float color[4]);

// These read one value and never raise.
bool check_range(double value, double least, double most, Error *error);
// NULL unless it is a string with no zero byte.
const char *value_to_string(lua_State *L, int index, Error *error);
bool value_to_color(lua_State *L, int index, float color[4], Error *error);
// A number, a vector or a list of up to `most` numbers. Returns how many, or -1 for anything else.
int value_to_numbers(lua_State *L, int index, double *numbers, int most);

// Every userdata of ours starts with a tag, which is far cheaper to check than a metatable.
static inline void *value_to_tagged(lua_State *L, int index, const void *tag) {
  const void **header = stack_plain_userdata(L, index);
  return header && *header == tag ? header : NULL;
}
