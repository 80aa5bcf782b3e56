#include "dialects/effect_spec.h"

#include "base/text.h"
#include "formats/image/animation.h"
#include "formats/video/media_info.h"

const char *const CONTROL_NAMES[] = {"", "slider", "toggle", "color", "choice"};

void effect_pass_drop_sources(EffectPass *pass) {
  for (int i = 0; i < GLSL_STAGES; i++) glsl_free(pass->stages[i]);
  memset(pass->stages, 0, sizeof pass->stages);
}

static void free_pass(EffectPass *pass) {
  effect_pass_drop_sources(pass);
  ARRAY_EACH (input, pass->inputs) {
    free(input->sampler);
    free(input->size_uniform);
    for (int i = 0; i < STREAM_FACTS; i++) free(input->fact_uniforms[i]);
    free(input->path);
    free(input->texels.bytes);
  }
  ARRAY_FREE(pass->inputs);
}

EffectParameter effect_parameter_copy(const EffectParameter *parameter) {
  EffectParameter copy = *parameter;
  copy.name = string_copy(parameter->name);
  copy.file = parameter->file ? string_copy(parameter->file) : NULL;
  memset(&copy.labels, 0, sizeof copy.labels);
  memset(&copy.values, 0, sizeof copy.values);
  ARRAY_EACH (label, parameter->labels) ARRAY_PUSH(copy.labels, string_copy(*label));
  ARRAY_EACH (value, parameter->values) ARRAY_PUSH(copy.values, *value);
  return copy;
}

void effect_parameter_free(EffectParameter *parameter) {
  free(parameter->name);
  free(parameter->file);
  ARRAY_EACH (label, parameter->labels) free(*label);
  ARRAY_FREE(parameter->labels);
  ARRAY_FREE(parameter->values);
}

void effect_spec_free(EffectSpec *spec) {
  ARRAY_EACH (target, spec->targets) {
    free(target->name);
    free(target->width);
    free(target->height);
  }
  ARRAY_EACH (pass, spec->passes) free_pass(pass);
  ARRAY_EACH (parameter, spec->parameters) effect_parameter_free(parameter);
  ARRAY_FREE(spec->targets);
  ARRAY_FREE(spec->passes);
  ARRAY_FREE(spec->parameters);
  if (spec->sound) effect_spec_free(spec->sound);
  free(spec->sound);
}

EffectPass *effect_add_pass(EffectSpec *spec, int target, const GlslOptions *options) {
  ARRAY_PUSH(spec->passes, (EffectPass){.fragment = glsl_new(options), .target = target});
  return &ARRAY_LAST(spec->passes);
}

void effect_open_input(EffectInput *input, int slot) {
  input->slot = slot;
  input->takes_picture = true;
  input->stand_in = slot % 2 ? STAND_IN_PICTURE : STAND_IN_OTHER_PICTURE;
}

void effect_input_set_file(EffectInput *input, const char *path) {
  free(input->path);
  input->path = string_copy(path);
  if (media_is_sound_path(path) || (input->feed == FEED_SOUND && media_is_video_path(path)))
    input->feed = FEED_SOUND;
  else
    input->feed = media_is_video_path(path) || animation_is_at(path) ? FEED_VIDEO : FEED_IMAGE;
}

void effect_add_showing_pass(EffectSpec *spec, int target, bool opaque) {
  static const GlslOptions NO_OPTIONS = {0};
  EffectPass *pass = effect_add_pass(spec, EFFECT_OUTPUT, &NO_OPTIONS);
  char *text = string_format("uniform sampler2D " GLSL_RESERVED_PREFIX "shown;\n"
                             "void main() {\n"
                             "  gl_FragColor = texture2D(" GLSL_RESERVED_PREFIX "shown, v_uv);\n"
                             "  %s\n"
                             "}\n",
                             opaque ? "gl_FragColor.a = 1.0;" : "");
  Error unused;
  glsl_add_text(pass->fragment, text, NULL, 1, NULL, &unused);
  free(text);
  ARRAY_PUSH(pass->inputs, (EffectInput){.sampler = string_copy(GLSL_RESERVED_PREFIX "shown"),
                                         .feed = FEED_TARGET,
                                         .target = target});
}
