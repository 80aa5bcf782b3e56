#include "base/log.h"
#include "box.h"
#include "draw/load.h"
#include "draw/shader_set.h"
#include "library.h"
#include "lists.h"
#include "mat4.h"
#include "option_table.h"
#include "platform/stopwatch.h"
#include "sources.h"

#include <stdio.h>

static int l_load_shader(lua_State *L) {
  bool has_vertex = args_at_most(L, 2) == 2 && !lua_isnil(L, 2);
  const char *first = arg_path(L, 1), *second = has_vertex ? arg_path(L, 2) : NULL;
  Error error;
  return box_return_cached(L, load_shader(has_vertex ? first : NULL, has_vertex ? second : first, &error),
                           &error);
}

// A text that the script put together is in no file as a whole. Its lines count from a base that no file
// reaches, and the one at fault is looked for afterwards.
enum { UNPLACED_LINES = 100000000 };

static void place_stage(lua_State *L, StageSpec *stage, int index, const Error *call, Error *place) {
  *place = *call;
  if (!stage->text) return;
  stage->line = sources_find_text(L, stage->text, place) ? place->line : (index + 1) * UNPLACED_LINES;
  stage->path = place->file;
}

static void place_error(lua_State *L, const StageSpec stages[2], const Error *call, Error *error) {
  if (error->line == 0 && strcmp(error->file, call->file) == 0) error->line = call->line;
  if (error->line < UNPLACED_LINES) return;
  int number = error->line % UNPLACED_LINES;
  const char *line = stages[error->line / UNPLACED_LINES - 1].text;
  for (int i = 0; i < number && strchr(line, '\n'); i++) line = strchr(line, '\n') + 1;
  line += strspn(line, " \t");
  char text[256];
  snprintf(text, sizeof text, "%.*s", (int)strcspn(line, "\n"), line);
  error_at(error, call->file, call->line, "%.*s", (int)strcspn(error->message, "\n"), error->message);
  if (strlen(text) < 4 || !sources_find_text(L, text, error))
    error_at(error, call->file, call->line, "%s\nin line %d of the shader: %s", error->message, number + 1,
             text);
}

static int l_new_shader(lua_State *L) {
  static const Option OPTIONS[] = {
      {"vertex", OPTION_STRING, offsetof(StageSpec, text), NULL, 0, 0},
      {"fragment", OPTION_STRING, sizeof(StageSpec) + offsetof(StageSpec, text), NULL, 0, 0},
      {0}};
  args_at_most(L, 1);
  StageSpec stages[2] = {{0}};
  if (!arg_options(L, 1, OPTIONS, stages))
    raise_argument(L, 1, "a table with 'vertex', 'fragment' or both expected");
  Error call = {0}, places[2], error;
  log_locate(&call);
  if (!call.file[0]) error_at(&call, sources_main_path(), 0, "%s", "");
  for (int i = 0; i < 2; i++) place_stage(L, &stages[i], i, &call, &places[i]);
  Handle *box = box_push(L, &SHADER_TYPE);
  stopwatch_excuse();
  box->object = shader_new(stages, "", sources_watch(), &error);
  stopwatch_resume(box->object != NULL);
  if (!box->object) place_error(L, stages, &call, &error);
  return box_finish(L, box, &error);
}

static bool read_textures(lua_State *L, int index, size_t count, GivenValue *given, Error *error) {
  Texture **textures = lists_scratch(count, sizeof(Texture *));
  for (size_t i = 0; i < count; i++) {
    if (lua_istable(L, index))
      lua_rawgeti(L, index, (lua_Integer)i + 1);
    else
      lua_pushvalue(L, index + (int)i);
    const Handle *box = value_to_tagged(L, -1, &TEXTURE_TYPE);
    lua_pop(L, 1);
    if (!box || !box->object)
      return error_set(error, box ? "texture %zu has been released" : "value %zu is not a texture", i + 1);
    textures[i] = box->object;
  }
  *given = (GivenValue){GIVEN_TEXTURES, count, NULL, textures};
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
  enum { MAX_ITEMS = 1 << 16 };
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
    bool is_texture = i == 0 && value_to_tagged(L, -1, &TEXTURE_TYPE);
    int found = is_texture ? 0 : read_plain(L, &given->kind, numbers + given->count, error);
    lua_pop(L, 1);
    if (is_texture) return read_textures(L, index, count, given, error);
    if (found < 1) return false;
    given->count += (size_t)found;
  }
  return true;
}

static void set_uniform(lua_State *L, Shader *shader, const char *name, int index, int count) {
  GivenValue given = {0};
  Error error;
  if (!read_value(L, index, (size_t)count, &given, &error))
    raise_message(L, "uniform '%s': %s", name, error.message);
  if (!shader_set(shader, name, given, &error)) raise_error(L, &error);
}

static int l_set(lua_State *L) {
  Shader *shader = arg_object(L, 1, &SHADER_TYPE);
  if (!lua_istable(L, 2)) {
    set_uniform(L, shader, arg_string(L, 2), 3, lua_gettop(L) - 2);
    return 0;
  }
  args_at_most(L, 2);
  for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      raise_argument(L, 2, "each key must be a uniform's name, not a %s", luaL_typename(L, -2));
    set_uniform(L, shader, lua_tostring(L, -2), lua_gettop(L), 1);
  }
  return 0;
}

void gfx_open_shaders(lua_State *L) {
  library_add(L, "gfx", (luaL_Reg[]){{"load_shader", l_load_shader}, {"new_shader", l_new_shader}, {0}});
  box_define(L, &SHADER_TYPE, (luaL_Reg[]){{"set", l_set}, {0}});
}
