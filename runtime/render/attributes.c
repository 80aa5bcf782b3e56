#include "render/attributes.h"

#include "base/text.h"
#include "base/words.h"
#include "render/observer.h"
#include "render/shader.h"

// A mesh's names are the user's too, so the slip may be in either.
static void warn(const char *wanted, const char *const *given, bool is_mesh) {
  const char *nearest = words_nearest(given, wanted);
  char *hint = nearest ? string_format(is_mesh ? " (the mesh has '%s')" : " (did you mean '%s'?)", nearest)
                       : string_copy("");
  char *problem = string_format("the vertex shader reads '%s', which the geometry lacks%s", wanted, hint);
  free(hint);
  observers_report_mistake(
      problem,
      "Every vertex gets the same value in its place: give the geometry an attribute of exactly that name.");
  free(problem);
}

static void check(const Shader *shader, const char *const *given, bool is_mesh) {
  const Injection *injection = state.setup.pass.injection;
  ARRAY_EACH (attribute, shader->compiled.program->attributes)
    if (words_find(given, attribute->name) < 0 &&
        !(injection && glsl_computes(injection->code, attribute->name)) &&
        compiled_attribute_is_custom(attribute))
      warn(attribute->name, given, is_mesh);
}

void attributes_check_fields(const Shader *shader, const VertexField *fields) {
  const char *given[MESH_MAX_ATTRIBUTES + 1] = {0};
  for (int i = 0; i < MESH_MAX_ATTRIBUTES && fields[i].name; i++) given[i] = fields[i].name;
  check(shader, given, false);
}

void attributes_check_mesh(const Shader *shader, const char *const *given) {
  if (shader && shader->compiled.own_vertex)
    check(shader, given, true);
  else if (words_find(given, "a_position") < 0)
    warn("a_position", given, true);
}
