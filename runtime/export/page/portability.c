#include "export/page/portability.h"

#include "assets/shader_build.h"
#include "base/log.h"
#include "base/path.h"
#include "dialects/rule.h"
#include "gpu/device.h"
#include "session/files.h"

// A sketch that asks what is supported may well pass it over.
static bool tolerate(const LuaNames *lua, const Error *error) {
  if (lua->asks_for_features)
    log_warning(error->file, error->line, "the page cannot use it: %s", error->message);
  return lua->asks_for_features;
}

// It may be only a part of a shader, so only WebGL's refusal counts. That goes to the last stage if it has no
// place.
static bool is_refused(const StageSpec stages[GLSL_STAGES], unsigned flags, Error *error) {
  Shader *shader = shader_build(stages, flags, NULL, error);
  object_drop(shader);
  if (shader || !gpu_blames_webgl(error->message)) return false;
  for (int i = GLSL_STAGES; i-- > 0 && !error->file[0];)
    if (stages[i].path) error_at(error, stages[i].path, stages[i].line, "%s", error->message);
  return true;
}

static GlslStage stage_named(const char *path, bool is_vertex) {
  if (path_has_extension(path, "geom")) return GLSL_GEOMETRY;
  if (path_has_any_extension(path, (const char *[]){"tesc", "tese", NULL})) return GLSL_TESS_EVALUATION;
  if (path_has_extension(path, "comp")) return GLSL_COMPUTE;
  return is_vertex ? GLSL_VERTEX : files_is_shader_name(path) ? GLSL_FRAGMENT : GLSL_STAGES;
}

bool portability_check_file(const LuaNames *lua, const char *path, bool is_vertex, Error *error) {
  GlslStage stage = stage_named(path, is_vertex);
  if (stage == GLSL_STAGES) return true;
  StageSpec stages[GLSL_STAGES] = {0};
  stages[stage].path = path;
  return !is_refused(stages, 0, error) || tolerate(lua, error);
}

static bool is_call_refused(const LuaShader *shader, const char *folder, Error *error) {
  StageSpec stages[GLSL_STAGES] = {0};
  char *files[GLSL_STAGES] = {0};
  int last_line = 0;
  for (int i = 0; i < GLSL_STAGES; i++) {
    const char *text = shader->stages[i].text;
    if (text && (shader->is_in_files || (shader->is_rule && rule_is_path(text))))
      stages[i].path = files[i] = path_join(folder, text);
    else if (text)
      stages[i] = (StageSpec){.path = shader->path, .text = text, .line = shader->stages[i].line};
    if (shader->stages[i].last_line > last_line) last_line = shader->stages[i].last_line;
  }
  bool refused = is_refused(stages, shader->is_rule ? SHADER_IS_RULE : 0, error);
  // An escaped line end is a line of the shader, but not of the file.
  if (refused && strcmp(error->file, shader->path) == 0 && error->line > last_line) error->line = last_line;
  for (int i = 0; i < GLSL_STAGES; i++) free(files[i]);
  return refused;
}

bool portability_check_code(const LuaNames *lua, const char *folder, Error *error) {
  ARRAY_EACH (shader, lua->shaders)
    if (is_call_refused(shader, folder, error) && !tolerate(lua, error)) return false;
  if (!lua->logic.path || gpu_require(FEATURE_LOGIC, error)) return true;
  error_at(error, lua->logic.path, lua->logic.line, "%s", error->message);
  return tolerate(lua, error);
}
