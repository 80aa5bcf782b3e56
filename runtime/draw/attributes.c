#include "draw/attributes.h"

#include "base/log.h"
#include "base/words.h"
#include "draw/shader.h"

static bool is_custom(const ProgramInput *attribute) {
  static const char *const STANDARD[] = {"a_position", "a_uv", "a_texcoord", "a_color", "a_normal", NULL};
  return words_find(STANDARD, attribute->name) < 0;
}

bool attributes_any_custom(const Program *program) {
  ARRAY_EACH (attribute, program->attributes)
    if (is_custom(attribute)) return true;
  return false;
}

static void warn(const char *wanted, const char *const *given) {
  const char *nearest = words_nearest(given, wanted);
  if (nearest)
    log_warning(NULL, 0, "the vertex shader reads '%s', which the geometry lacks (did you mean '%s'?)",
                wanted, nearest);
  else
    log_warning(NULL, 0, "the vertex shader reads '%s', which the geometry lacks", wanted);
}

static void check(const Shader *shader, const char *const *given) {
  ARRAY_EACH (attribute, shader->compiled.program->attributes)
    if (words_find(given, attribute->name) < 0 && is_custom(attribute)) warn(attribute->name, given);
}

void attributes_check_fields(const Shader *shader, const VertexField *fields) {
  const char *given[MESH_MAX_ATTRIBUTES + 1] = {0};
  for (int i = 0; i < MESH_MAX_ATTRIBUTES && fields[i].name; i++) given[i] = fields[i].name;
  check(shader, given);
}

void attributes_check_mesh(const Shader *shader, const Mesh *mesh) {
  const char *given[MESH_MAX_ATTRIBUTES + 1];
  mesh_list_names(mesh, given);
  if (shader && shader->compiled.own_vertex)
    check(shader, given);
  else if (!mesh->has_positions)
    warn("a_position", given);
}
