#include "lua/option_table.h"

#include "base/words.h"
#include "lua/args.h"

#include <math.h>
#include <string.h>

enum { MAX_OPTIONS = 32 };

static bool expect(lua_State *L, int type, Error *error) {
  return lua_type(L, -1) == type ||
         error_set(error, "%s expected, got %s", lua_typename(L, type), value_type_name(L, -1));
}

static bool read_number(lua_State *L, const Option *option, void *field, Error *error) {
  if (!expect(L, LUA_TNUMBER, error)) return false;
  double value = option->type == OPTION_INT ? floor(lua_tonumber(L, -1)) : lua_tonumber(L, -1);
  if (!check_range(value, option->least, option->most, error)) return false;
  if (option->type == OPTION_INT)
    *(int *)field = (int)value;
  else if (option->type == OPTION_DOUBLE)
    *(double *)field = value;
  else
    *(float *)field = (float)value;
  return true;
}

static bool read_word(lua_State *L, const Option *option, int *field, Error *error) {
  const char *word = value_to_string(L, -1, error);
  if (!word) return false;
  *field = words_find(option->words, word);
  return *field >= 0 || words_reject(option->words, word, "word", error);
}

static bool read_vec3(lua_State *L, float field[3], Error *error) {
  double numbers[3];
  if (value_to_numbers(L, -1, numbers, 3) != 3)
    return error_set(error, "a vec3 or a list of three numbers expected");
  for (int i = 0; i < 3; i++) field[i] = (float)numbers[i];
  return true;
}

// Reads the value on top of the stack.
static bool read_option(lua_State *L, const Option *option, void *field, Error *error) {
  switch (option->type) {
  case OPTION_BOOLEAN: *(bool *)field = lua_toboolean(L, -1); return expect(L, LUA_TBOOLEAN, error);
  case OPTION_INT:
  case OPTION_DOUBLE:
  case OPTION_NUMBER: return read_number(L, option, field, error);
  case OPTION_WORD: return read_word(L, option, field, error);
  case OPTION_STRING: return (*(const char **)field = value_to_string(L, -1, error)) != NULL;
  case OPTION_COLOR: return value_to_color(L, lua_gettop(L), field, error);
  case OPTION_VEC3: return read_vec3(L, field, error);
  case OPTION_VALUE: *(int *)field = lua_gettop(L); return true;
  }
  return true;
}

static void check_names(lua_State *L, int index, const Option *options) {
  const char *names[MAX_OPTIONS + 1] = {0};
  for (int i = 0; i < MAX_OPTIONS && options[i].name; i++) names[i] = options[i].name;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    Error error;
    const char *name = value_to_string(L, -2, &error);
    if (name && words_find(names, name) >= 0) continue;
    words_reject(names, name ? name : "(a value with no name)", "option", &error);
    raise_argument(L, index, "%s", error.message);
  }
}

unsigned arg_options(lua_State *L, int index, const Option *options, void *target) {
  if (lua_isnoneornil(L, index)) return 0;
  if (!lua_istable(L, index)) raise_type(L, index, "options table");
  check_names(L, index, options);
  unsigned given = 0;
  for (int i = 0; options[i].name; i++) {
    lua_pushstring(L, options[i].name);
    bool present = lua_rawget(L, index) != LUA_TNIL;
    Error error;
    if (present && !read_option(L, &options[i], (char *)target + options[i].offset, &error))
      raise_argument(L, index, "option '%s': %s", options[i].name, error.message);
    given |= (unsigned)present << i;
    if (!present || options[i].type != OPTION_VALUE) lua_pop(L, 1);
  }
  return given;
}
