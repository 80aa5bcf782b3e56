#include "assets/load.h"
#include "base/log.h"
#include "draw/effect.h"
#include "host/sources.h"
#include "libraries/libraries.h"
#include "libraries/uniform_values.h"
#include "lua/box.h"
#include "lua/option_table.h"
#include "os/budget.h"
#include "render/compute.h"

#include <stdio.h>

static int l_load_shader(lua_State *L) {
  bool has_vertex = args_at_most(L, 2) == 2 && !lua_isnil(L, 2);
  const char *first = arg_path(L, 1), *second = has_vertex ? arg_path(L, 2) : NULL;
  Error error;
  Handle *box = box_push(L, &SHADER_TYPE);
  BOX_LOAD(L, box, load_shader(has_vertex ? first : NULL, has_vertex ? second : first, 0, &error));
  if (box->object) shader_list_parameters(box->object);
  return box_finish_asset(L, box, &error);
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

static void place_error(lua_State *L, const StageSpec stages[3], const Error *call, Error *error) {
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

static Shader *build(const StageSpec stages[3], Error *error) {
  budget_pause(PAUSE_LOAD, 1);
  Shader *shader = shader_build(stages, 0, sources_watch(), error);
  budget_resume(PAUSE_LOAD, shader != NULL);
  return shader;
}

static int l_new_shader(lua_State *L) {
  static const Option OPTIONS[] = {
      {"vertex", OPTION_STRING, offsetof(StageSpec, text), NULL, 0, 0},
      {"fragment", OPTION_STRING, sizeof(StageSpec) + offsetof(StageSpec, text), NULL, 0, 0},
      {"compute", OPTION_STRING, 2 * sizeof(StageSpec) + offsetof(StageSpec, text), NULL, 0, 0},
      {0}};
  args_at_most(L, 1);
  StageSpec stages[3] = {{0}};
  if (!arg_options(L, 1, OPTIONS, stages))
    raise_argument(L, 1, "a table with 'vertex', 'fragment' or 'compute' expected");
  if (stages[GLSL_COMPUTE].text && (stages[GLSL_VERTEX].text || stages[GLSL_FRAGMENT].text))
    raise_argument(L, 1, "option 'compute' must stand alone");
  Error call = {0}, places[3], error;
  log_locate(&call);
  if (!call.file[0]) error_at(&call, sources_main_path(), 0, "%s", "");
  for (int i = 0; i < 3; i++) place_stage(L, &stages[i], i, &call, &places[i]);
  Handle *box = box_push(L, &SHADER_TYPE);
  BOX_MAKE(L, box, build(stages, &error));
  if (box->object)
    shader_list_parameters(box->object);
  else
    place_error(L, stages, &call, &error);
  return box_finish(L, box, &error);
}

static int l_set(lua_State *L) {
  Shader *shader = arg_object(L, 1, &SHADER_TYPE);
  if (lua_istable(L, 2)) {
    args_at_most(L, 2);
    arg_uniforms(L, 2, shader, &shader->values);
  } else {
    arg_uniform(L, shader, &shader->values, arg_string(L, 2), 3, lua_gettop(L) - 2);
  }
  return 0;
}

static int l_dispatch(lua_State *L) {
  args_at_most(L, 4);
  Shader *shader = arg_object(L, 1, &SHADER_TYPE);
  int groups[3];
  for (int i = 0; i < 3; i++)
    groups[i] = i > 0 && lua_isnoneornil(L, i + 2) ? 1 : arg_int(L, i + 2, 0, INT32_MAX);
  for (int i = 0; i < 3; i++)
    if (arg_number_or(L, i + 2, 1) != groups[i])
      log_warning(NULL, 0, "a fraction of a work group is left out; math.ceil covers every item");
  Error error;
  if (!compute_dispatch(shader, groups, &error)) raise_error(L, &error);
  return 0;
}

// A word with no dot or slash names a built-in effect. Returns NULL if the effect cannot be loaded.
static Shader *arg_effect(lua_State *L, Error *error) {
  if (lua_type(L, 1) != LUA_TSTRING) {
    if (!value_to_tagged(L, 1, &SHADER_TYPE)) raise_type(L, 1, "shader, path or built-in effect's name");
    return arg_object(L, 1, &SHADER_TYPE);
  }
  const char *name = arg_string(L, 1), *const *names = builtin_effect_names();
  return strpbrk(name, "./") ? load_shader(NULL, sources_push_path(L, name), 0, error)
                             : load_builtin_effect(names[arg_word(L, 1, names, "effect")], error);
}

static bool run_effect(lua_State *L, Error *error) {
  Shader *shader = arg_effect(L, error);
  if (!shader) return false;
  shader_list_parameters(shader);
  uniforms_free(&shader->use_values); // a use that raised may have left some
  if (!lua_isnil(L, 2)) arg_uniforms(L, 2, shader, &shader->use_values);
  bool good =
      effect_run(shader, &(EffectUse){.uniforms = &shader->use_values, .filters_target = true}, error);
  uniforms_free(&shader->use_values);
  return good;
}

static int l_effect(lua_State *L) {
  args_at_most(L, 2);
  lua_settop(L, 2);
  Error error;
  if (!WITH_ROOM(L, run_effect(L, &error))) raise_error(L, &error);
  return 0;
}

void gfx_open_shaders(lua_State *L) {
  library_add(
      L, "gfx",
      (luaL_Reg[]){{"load_shader", l_load_shader}, {"new_shader", l_new_shader}, {"effect", l_effect}, {0}});
  box_define(L, &SHADER_TYPE, (luaL_Reg[]){{"set", l_set}, {"dispatch", l_dispatch}, {0}});
}
