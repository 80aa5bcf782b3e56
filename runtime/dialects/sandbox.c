// GLSL Sandbox: one pass, which may read its own last frame.
#include "dialects/shared.h"

#include "base/text.h"

static const HostUniform UNIFORMS[] = {
    SHARED_HOST_UNIFORMS,
    {"time", HOST_TIME},
    {"resolution", HOST_RESOLUTION},
    {"mouse", HOST_MOUSE_UNIT},
    {"surfaceSize", HOST_SURFACE_SIZE},
    {NULL, 0},
};

static bool detect(const DialectRequest *request) {
  const char *text = request->text;
  bool lusters = dialect_is_lusters(text) || dialect_mentions(text, "u_texture");
  int signs = 0;
  for (const HostUniform *uniform = UNIFORMS; uniform->name; uniform++)
    signs += dialect_declares_uniform(text, uniform->name);
  signs += dialect_declares_uniform(text, "backbuffer") + dialect_mentions(text, "surfacePosition");
  // These are everyday names, which a script's own shader may well use one of.
  if (!request->stands_alone) return !lusters && signs >= 2;
  bool has_other_host =
      lusters || dialect_declares_uniform(text, "u_time") || dialect_declares_uniform(text, "u_resolution");
  return signs >= (has_other_host ? 2 : 1);
}

// The site leaves the last frame on texture unit 0, so shaders read it through samplers of any name.
static bool add_backbuffer_inputs(EffectPass *pass, bool any_name) {
  size_t count;
  const GlslUniform *uniforms = glsl_uniforms(pass->fragment, &count);
  int slot = 0;
  for (const GlslUniform *uniform = uniforms; count && uniform < uniforms + count; uniform++) {
    bool named = strcmp(uniform->name, "backbuffer") == 0;
    if (strcmp(uniform->type, "sampler2D") != 0 || uniform->is_array || !(named || any_name)) continue;
    ARRAY_PUSH(pass->inputs, (EffectInput){.sampler = string_copy(uniform->name),
                                           .feed = FEED_TARGET,
                                           .slot = named ? 0 : ++slot,
                                           .filter = SAMPLE_NEAREST});
  }
  return pass->inputs.count > 0;
}

static bool describe(const DialectRequest *request, EffectSpec *spec, Error *error) {
  spec->uniforms = UNIFORMS;
  EffectPass *pass = effect_add_pass(spec, EFFECT_OUTPUT, request->options);
  pass->draws_scene = true;
  if (!dialect_add_text(pass->fragment, request, error)) return false;
  if (!(request->vertex_path ? dialect_add_vertex_file(pass, request, "", error)
                             : dialect_add_shared_vertex(pass, request->options, error)))
    return false;
  bool has_feedback = add_backbuffer_inputs(pass, request->stands_alone);
  dialect_add_image_inputs(pass);
  // The site shows colours whatever their alpha, which many of its shaders leave at 0.
  if (has_feedback || request->stands_alone) {
    pass->target = 0;
    ARRAY_PUSH(spec->targets, (EffectTarget){.name = string_copy("backbuffer"), .precision = PRECISION_BYTE});
    effect_add_showing_pass(spec, 0, true);
  }
  return true;
}

const Dialect SANDBOX_DIALECT = {"sandbox", detect, describe};
