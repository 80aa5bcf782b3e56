#include "libraries/uniform_values.h"

#include "gpu/buffer.h"
#include "lua/box.h"
#include "lua/lists.h"
#include "lua/mat4.h"
#include "lua/vector.h"
#include "render/shader_set.h"

#include <stdio.h>
#include <string.h>

enum { MAX_ITEMS = 1 << 16, MAX_NESTING = 16 };

static const Handle *resource_box(lua_State *L) {
  const Handle *texture = value_to_tagged(L, -1, &TEXTURE_TYPE);
  return texture ? texture : value_to_tagged(L, -1, &BUFFER_TYPE);
}

static bool read_resources(lua_State *L, int index, size_t count, GivenValue *given, Error *error) {
  void **resources = lists_scratch(count, sizeof(void *));
  for (size_t i = 0; i < count; i++) {
    if (lua_istable(L, index))
      lua_rawgeti(L, index, (lua_Integer)i + 1);
    else
      lua_pushvalue(L, index + (int)i);
    const Handle *box = resource_box(L);
    lua_pop(L, 1);
    if (!box || !box->object)
      return error_set(error, box ? "value %zu has been released" : "value %zu is not a texture or buffer",
                       i + 1);
    resources[i] = box->object;
  }
  *given = (GivenValue){GIVEN_RESOURCES, count, NULL, resources};
  return true;
}

// Reads the value on top of the stack, and returns how many numbers it gave.
static int read_plain(lua_State *L, GivenKind *kind, double numbers[16], Error *error) {
  float color[4];
  if (lua_isboolean(L, -1)) {
    *kind = GIVEN_BOOLEANS;
    numbers[0] = lua_toboolean(L, -1);
    return 1;
  }
  if (lua_type(L, -1) == LUA_TSTRING) {
    *kind = GIVEN_COLORS;
    if (!value_to_color(L, -1, color, error)) return 0;
    for (int i = 0; i < 4; i++) numbers[i] = color[i];
    return 4;
  }
  int count = mat4_or_numbers(L, -1, numbers);
  if (count < 1)
    error_set(error, "%s %s cannot be a uniform's value", lua_istable(L, -1) ? "this" : "a",
              value_type_name(L, -1));
  return count;
}

// The value is either one list at `index`, or `count` arguments from there on.
static bool read_value(lua_State *L, int index, size_t count, GivenValue *given, Error *error) {
  bool is_list = count == 1 && lua_istable(L, index);
  if (is_list) count = lua_rawlen(L, index);
  if (count == 0 || count > MAX_ITEMS)
    return error_set(error, "from 1 to %d values expected, got %zu", MAX_ITEMS, count);
  double *numbers = lists_scratch(count, 16 * sizeof *numbers);
  *given = (GivenValue){GIVEN_NUMBERS, 0, numbers, NULL};
  for (size_t i = 0; i < count; i++) {
    if (is_list)
      lua_rawgeti(L, index, (lua_Integer)i + 1);
    else
      lua_pushvalue(L, index + (int)i);
    bool is_resource = i == 0 && resource_box(L);
    int found = is_resource ? 0 : read_plain(L, &given->kind, numbers + given->count, error);
    lua_pop(L, 1);
    if (is_resource) return read_resources(L, index, count, given, error);
    if (found < 1) return false;
    given->count += (size_t)found;
  }
  return true;
}

static void set_plain(lua_State *L, Shader *shader, UniformSet *set, const char *name, int index, int count) {
  GivenValue given = {0};
  double color[4] = {0, 0, 0, 1};
  Error error;
  const ProgramInput *input = lua_type(L, index) == LUA_TSTRING ? shader_find_settable(shader, name) : NULL;
  if (input && (input->type->rows < 3 || input->type->columns > 1)) // else a string is a colour
    raise_message(L, "uniform '%s' is of type %s, but was given a string", name, input->type->name);
  if (!read_value(L, index, (size_t)count, &given, &error))
    raise_message(L, "uniform '%s': %s", name, error.message);
  const Vector *vector = count == 1 ? vector_test(L, index) : NULL;
  if (vector && vector->is_color) { // like "#rrggbb", it suits a vec3 and a vec4
    memcpy(color, vector->values, (size_t)vector->size * sizeof *color);
    given = (GivenValue){GIVEN_COLORS, 4, color, NULL};
  }
  if (!shader_set(shader, set, name, given, &error)) raise_error(L, &error);
}

// One value on its way into a shader, which may be a struct.
typedef struct {
  Shader *shader;
  UniformSet *set;
  int values; // so far
} Nesting;

static bool is_empty_table(lua_State *L, int index) {
  int top = lua_gettop(L);
  bool is_empty = lua_istable(L, index) && (lua_pushnil(L), !lua_next(L, index));
  lua_settop(L, top);
  return is_empty;
}

// A struct is a table with no list in it. One in a list may leave out all its members.
static bool holds_structs(lua_State *L, int index) {
  int top = lua_gettop(L);
  lua_pushvalue(L, index);
  for (int depth = 0; depth < MAX_NESTING && lua_istable(L, -1) && lua_rawlen(L, -1) > 0; depth++) {
    lua_rawgeti(L, -1, 1);
    lua_replace(L, -2);
  }
  bool has_names = lua_istable(L, -1) && lua_rawlen(L, -1) == 0 && !is_empty_table(L, index);
  lua_settop(L, top);
  return has_names;
}

// The value is on top of the stack. The limit on a name's length ends a table that holds itself.
static void set_nested(lua_State *L, Nesting *nesting, const char *name) {
  int index = lua_gettop(L);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (++nesting->values > MAX_ITEMS || strlen(name) + 1 >= UNIFORM_MAX_NAME)
    raise_message(L, "uniform '%.40s': its tables nest too deeply, or hold more than %d values", name,
                  MAX_ITEMS);
  if (nesting->values > 1 && is_empty_table(L, index)) return;
  if (!holds_structs(L, index)) {
    set_plain(L, nesting->shader, nesting->set, name, index, 1);
    return;
  }
  char part[UNIFORM_MAX_NAME];
  size_t length = lua_rawlen(L, index);
  for (size_t i = 0; i < length; i++) {
    snprintf(part, sizeof part, "%s[%zu]", name, i);
    lua_rawgeti(L, index, (lua_Integer)i + 1);
    set_nested(L, nesting, part);
    lua_pop(L, 1);
  }
  if (length > 0) return;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      raise_message(L, "uniform '%s': a list counts from 1, and a struct has its members' names as keys",
                    name);
    snprintf(part, sizeof part, "%s.%s", name, lua_tostring(L, -2));
    set_nested(L, nesting, part);
  }
}

void arg_uniform(lua_State *L, Shader *shader, UniformSet *set, const char *name, int index, int count) {
  if (count != 1 || !lua_istable(L, index)) {
    set_plain(L, shader, set, name, index, count);
    return;
  }
  lua_pushvalue(L, index);
  set_nested(L, &(Nesting){shader, set, 0}, name);
  lua_pop(L, 1);
}

void arg_uniforms(lua_State *L, int index, Shader *shader, UniformSet *set) {
  if (!lua_istable(L, index)) raise_type(L, index, "table of uniforms");
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      raise_argument(L, index, "each key must be a uniform's name, not a %s", luaL_typename(L, -2));
    arg_uniform(L, shader, set, lua_tostring(L, -2), lua_gettop(L), 1);
  }
}
