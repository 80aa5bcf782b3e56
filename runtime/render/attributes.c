#include "render/attributes.h"

#include "base/log.h"
#include "base/text.h"
#include "base/words.h"
#include "check/check.h"
#include "render/shader.h"

static bool is_custom(const ProgramInput *attribute) {
  static const char *const STANDARD[] = {"a_position",        "a_uv", "a_texcoord", "a_color", "a_normal",
                                         GLSL_PART_ATTRIBUTE, NULL};
  return words_find(STANDARD, attribute->name) < 0;
}

bool attributes_any_custom(const Program *program) {
  ARRAY_EACH (attribute, program->attributes)
    if (is_custom(attribute)) return true;
  return false;
}

// A mesh's names are the user's too, so the slip may be in either.
static void warn(const char *wanted, const char *const *given, bool is_mesh) {
  const char *nearest = words_nearest(given, wanted);
  char *hint = nearest ? string_format(is_mesh ? " (the mesh has '%s')" : " (did you mean '%s'?)", nearest)
                       : string_copy("");
  char *problem = string_format("the vertex shader reads '%s', which the geometry lacks%s", wanted, hint);
  free(hint);
  if (checking) {
    check_note_here(
        "Every vertex gets the same value in its place: give the geometry an attribute of exactly that name.",
        problem);
    return;
  }
  log_warning(NULL, 0, "%s", problem);
  free(problem);
}

static void check(const Shader *shader, const char *const *given, bool is_mesh) {
  ARRAY_EACH (attribute, shader->compiled.program->attributes)
    if (words_find(given, attribute->name) < 0 && is_custom(attribute)) warn(attribute->name, given, is_mesh);
}

void attributes_check_fields(const Shader *shader, const VertexField *fields) {
  const char *given[MESH_MAX_ATTRIBUTES + 1] = {0};
  for (int i = 0; i < MESH_MAX_ATTRIBUTES && fields[i].name; i++) given[i] = fields[i].name;
  check(shader, given, false);
}

void attributes_check_mesh(const Shader *shader, const Mesh *mesh) {
  const char *given[MESH_MAX_ATTRIBUTES + 1];
  mesh_list_names(mesh, given);
  if (shader && shader->compiled.own_vertex)
    check(shader, given, true);
  else if (!mesh->has_positions)
    warn("a_position", given, true);
}
