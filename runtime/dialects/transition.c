// gl-transitions: a function that gives the colour at a point, part of the way from one picture to another.
#include "dialects/dialect.h"

static const HostUniform UNIFORMS[] = {{"progress", HOST_PROGRESS}, {"ratio", HOST_RATIO}, {NULL, 0}};

static const char PRELUDE[] = "uniform sampler2D from, to;\n"
                              "uniform float progress, ratio;\n"
                              "vec4 getFromColor(vec2 luster_at) { return texture2D(from, luster_at); }\n"
                              "vec4 getToColor(vec2 luster_at) { return texture2D(to, luster_at); }\n";

static const char ENTRY[] = "void main() { gl_FragColor = transition(v_uv); }\n";

static bool expects_host_to_define(const char *text, const char *function) {
  return dialect_mentions(text, function) && !dialect_defines_function(text, function);
}

// A shader of another dialect may have a function of this name, be it inside Shadertoy's JSON.
static bool detect(const DialectRequest *request) {
  const char *text = request->text;
  if (dialect_is_json(text)) return false;
  if (!dialect_defines_function(text, "transition") || dialect_defines_function(text, "main")) return false;
  bool may_have_other_entry = dialect_mentions(text, "mainImage") || dialect_mentions(text, "include");
  return !may_have_other_entry || expects_host_to_define(text, "getFromColor") ||
         expects_host_to_define(text, "getToColor");
}

static bool describe(const DialectRequest *request, EffectSpec *spec, Error *error) {
  spec->uniforms = UNIFORMS;
  EffectPass *pass = effect_add_pass(spec, EFFECT_OUTPUT, request->options);
  if (!glsl_add_text(pass->fragment, PRELUDE, NULL, 1, NULL, error) ||
      !dialect_add_text(pass->fragment, request, error) ||
      !glsl_add_text(pass->fragment, ENTRY, NULL, 1, NULL, error))
    return false;
  dialect_add_image_inputs(pass);
  ARRAY_EACH (input, pass->inputs) input->filter = SAMPLE_LINEAR;
  return dialect_add_vertex_file(pass, request, "", error);
}

const Dialect TRANSITION_DIALECT = {"gl-transitions", detect, describe};
