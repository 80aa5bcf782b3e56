// Plain GLSL with Luster's own names, in one pass.
#include "dialects/dialect.h"

static bool detect(const DialectRequest *request) { return request->text != NULL; }

static bool describe(const DialectRequest *request, EffectSpec *spec, Error *error) {
  EffectPass *pass = effect_add_pass(spec, EFFECT_OUTPUT, request->options);
  pass->draws_scene = true;
  if (!dialect_add_text(pass->fragment, request, error)) return false;
  dialect_add_image_inputs(pass);
  return dialect_add_vertex_file(pass, request, "", error);
}

const Dialect LUSTER_DIALECT = {"luster", detect, describe};
