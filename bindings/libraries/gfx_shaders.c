#include "libraries/gfx_shaders.h"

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

// The strings are texts or paths.
static void arg_stages(lua_State *L, const char *strings[GLSL_STAGES]) {
  Option options[GLSL_STAGES + 1] = {0};
  for (size_t i = 0; i < GLSL_STAGES; i++)
    options[i] = (Option){SHADER_STAGE_KEYS[i], OPTION_STRING, .offset = i * sizeof *strings};
  args_at_most(L, 1);
  unsigned given = arg_options(L, 1, options, strings);
  if (!given) raise_argument(L, 1, "a table with 'vertex', 'fragment' or 'compute' expected");
  if (strings[GLSL_COMPUTE] && given != 1U << GLSL_COMPUTE)
    raise_argument(L, 1, "option 'compute' must stand alone");
  if (strings[GLSL_TESS_CONTROL] && !strings[GLSL_TESS_EVALUATION])
    raise_argument(L, 1, "option 'tess_control' needs 'tess_evaluation'");
}

static void arg_stage_paths(lua_State *L, const char *paths[GLSL_STAGES]) {
  if (lua_istable(L, 1)) {
    arg_stages(L, paths);
    for (int i = 0; i < GLSL_STAGES; i++)
      if (paths[i]) paths[i] = sources_push_path(L, paths[i]);
    return;
  }
  if (lua_gettop(L) > 2)
    raise_argument(L, 3, "name further stages in one table, as in { vertex = ..., geometry = ... }");
  bool has_vertex = !lua_isnoneornil(L, 2);
  paths[has_vertex ? GLSL_VERTEX : GLSL_FRAGMENT] = arg_path(L, 1);
  if (has_vertex) paths[GLSL_FRAGMENT] = arg_path(L, 2);
}

static int l_load_shader(lua_State *L) {
  const char *paths[GLSL_STAGES] = {0};
  arg_stage_paths(L, paths);
  Error error;
  Handle *box = box_push(L, &SHADER_TYPE);
  BOX_LOAD(L, box, load_shader(paths, 0, &error));
  if (box->object) shader_list_parameters(box->object);
  return box_finish_asset(L, box, &error);
}

// The line at fault in a text that is in no file is looked for afterwards.
static void place_stage(lua_State *L, StageSpec *stage, int index, const Error *call, Error *place) {
  *place = *call;
  if (!stage->text) return;
  stage->line = sources_find_text(L, stage->text, place) ? place->line : (index + 1) * GLSL_UNPLACED_LINES;
  stage->path = place->file;
}

static void place_error(lua_State *L, const StageSpec stages[GLSL_STAGES], const Error *call, Error *error) {
  if (error->line == 0 && strcmp(error->file, call->file) == 0) error->line = call->line;
  if (error->line < GLSL_UNPLACED_LINES) return;
  int number = error->line % GLSL_UNPLACED_LINES;
  const char *line = stages[error->line / GLSL_UNPLACED_LINES - 1].text;
  for (int i = 0; i < number && strchr(line, '\n'); i++) line = strchr(line, '\n') + 1;
  line += strspn(line, " \t");
  char text[256];
  snprintf(text, sizeof text, "%.*s", (int)strcspn(line, "\n"), line);
  error_at(error, call->file, call->line, "%.*s", (int)strcspn(error->message, "\n"), error->message);
  if (strlen(text) < 4 || !sources_find_text(L, text, error))
    error_at(error, call->file, call->line, "%s\nin line %d of the shader: %s", error->message, number + 1,
             text);
}

static Shader *build(const StageSpec stages[GLSL_STAGES], unsigned flags, Error *error) {
  budget_pause(PAUSE_LOAD, 1);
  Shader *shader = shader_build(stages, flags, sources_watch(), error);
  budget_resume(PAUSE_LOAD, shader != NULL);
  return shader;
}

int push_written_shader(lua_State *L, StageSpec stages[GLSL_STAGES], unsigned flags) {
  Error call = {0}, places[GLSL_STAGES], error;
  log_locate(&call);
  if (!call.file[0]) error_at(&call, sources_main_path(), 0, "%s", "");
  for (int i = 0; i < GLSL_STAGES; i++) place_stage(L, &stages[i], i, &call, &places[i]);
  Handle *box = box_push(L, &SHADER_TYPE);
  BOX_MAKE(L, box, build(stages, flags, &error));
  if (box->object)
    shader_list_parameters(box->object);
  else
    place_error(L, stages, &call, &error);
  return box_finish(L, box, &error);
}

static int l_new_shader(lua_State *L) {
  const char *texts[GLSL_STAGES] = {0};
  arg_stages(L, texts);
  StageSpec stages[GLSL_STAGES];
  for (int i = 0; i < GLSL_STAGES; i++) stages[i] = (StageSpec){.text = texts[i]};
  return push_written_shader(L, stages, 0);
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
  return strpbrk(name, "./")
             ? load_shader((const char *[GLSL_STAGES]){NULL, sources_push_path(L, name)}, 0, error)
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
