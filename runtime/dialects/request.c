// What every dialect does with a request. It is apart from dialect.c, which names them all.
#include "dialects/dialect.h"

#include "base/text.h"

bool dialect_add_text(GlslSource *source, const DialectRequest *request, Error *error) {
  return glsl_add_text(source, request->text, request->path, request->first_line, request->watch, error);
}

bool dialect_add_vertex_file(EffectPass *pass, const DialectRequest *request, const char *defines,
                             Error *error) {
  if (!request->vertex_path) return true;
  pass->vertex = glsl_new(request->options);
  pass->may_leave_gaps = true;
  return glsl_add_text(pass->vertex, defines, NULL, 1, NULL, error) &&
         glsl_add_file(pass->vertex, request->vertex_path, request->watch, error);
}

static void add_image_input(EffectPass *pass, const char *sampler) {
  int slot = 1;
  ARRAY_EACH (input, pass->inputs) {
    if (strcmp(input->sampler, sampler) == 0) return;
    if (input->slot >= slot) slot = input->slot + 1;
  }
  ARRAY_PUSH(pass->inputs, (EffectInput){.sampler = string_copy(sampler)});
  effect_open_input(&ARRAY_LAST(pass->inputs), slot);
}

void dialect_add_image_inputs(EffectPass *pass) {
  if (glsl_mentions(pass->fragment, "u_texture")) add_image_input(pass, "u_texture");
  size_t count;
  const GlslUniform *uniforms = glsl_uniforms(pass->fragment, &count);
  for (size_t i = 0; i < count; i++)
    if (strcmp(uniforms[i].type, "sampler2D") == 0 && !uniforms[i].is_array)
      add_image_input(pass, uniforms[i].name);
}
