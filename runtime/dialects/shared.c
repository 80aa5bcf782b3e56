#include "dialects/shared.h"

#include "base/embedded.h"
#include "base/text.h"

bool dialect_is_lusters(const char *text) {
  static const char *const NAMES[] = {"v_uv", "a_uv", "u_mvp", "u_view", "u_projection", "u_normal_matrix",
                                      NULL};
  // glslCanvas has a u_texture too, which its files declare.
  return dialect_mentions_any(text, NAMES) ||
         (dialect_mentions(text, "u_texture") && !dialect_declares_uniform(text, "u_texture"));
}

bool dialect_add_shared_vertex(EffectPass *pass, const GlslOptions *options, Error *error) {
  static const struct {
    const char *name, *type;
  } VARYINGS[] = {{"v_uv", "vec2"},         {"v_texcoord", "vec2"}, {"v_color", "vec4"},
                  {"v_normal", "vec3"},     {"v_position", "vec3"}, {"v_lightCoord", NULL},
                  {"surfacePosition", NULL}};
  Text text = {0};
  for (size_t i = 0; i < COUNT_OF(VARYINGS); i++) {
    const char *declared = glsl_input_type(pass->fragment, VARYINGS[i].name);
    const char *type = declared && string_starts_with(declared, "vec") ? declared : VARYINGS[i].type;
    if (type) text_addf(&text, "#define " GLSL_RESERVED_PREFIX "type_%s %s\n", VARYINGS[i].name, type);
  }
  text_add(&text, embedded_find("shaders/builtin/viewer.vert")->bytes);
  pass->vertex = glsl_new(options);
  pass->has_plain_vertex = true;
  bool done = glsl_add_text(pass->vertex, text.chars, NULL, 1, NULL, error);
  free(text.chars);
  return done;
}
