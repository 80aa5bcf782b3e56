#include "render/shader_code.h"

static void drop_objects(const Effect *effect) {
  ARRAY_EACH (pass, effect->earlier) object_drop(*pass);
  ARRAY_EACH (texture, effect->media) object_drop(*texture);
  object_drop(effect->sound_pass);
  object_drop(effect->sound);
}

static void free_description(Effect *effect) {
  effect_spec_free(&effect->spec);
  ARRAY_FREE(effect->earlier);
  ARRAY_FREE(effect->media);
  free(effect);
}

void effect_free(Effect *effect) {
  drop_objects(effect);
  free_description(effect);
}

ShaderCode *shader_code_new(const Compiled *compiled, Effect *effect, Parameters parameters) {
  ShaderCode code = {.shares = 1, .compiled = *compiled, .effect = effect};
  code.compiled.wide = memory_new(WIDENING_COUNT, sizeof(WideProgram));
  ARRAY_EACH (parameter, parameters)
    ARRAY_PUSH(code.declarations,
               (Declaration){effect_parameter_copy(&(*parameter)->declared), (*parameter)->file_hash});
  return memory_copy(&code, sizeof code);
}

ShaderCode *shader_code_share(ShaderCode *code) {
  code->shares++;
  return code;
}

void shader_code_let_go(ShaderCode *code) {
  if (!code || --code->shares > 0) return;
  compiled_free(&code->compiled);
  if (code->effect) free_description(code->effect);
  ARRAY_EACH (declaration, code->declarations) effect_parameter_free(&declaration->declared);
  ARRAY_FREE(code->declarations);
  free(code->standard_vertex);
  free(code->standard_defines);
  free(code);
}

void shader_code_retain_objects(const ShaderCode *code) {
  if (!code || !code->effect) return;
  ARRAY_EACH (pass, code->effect->earlier) object_retain(*pass);
  ARRAY_EACH (texture, code->effect->media) object_retain(*texture);
  object_retain(code->effect->sound_pass);
  object_retain(code->effect->sound);
}

void shader_code_drop_objects(const ShaderCode *code) {
  if (code && code->effect) drop_objects(code->effect);
}

Parameters shader_code_hold_parameters(const ShaderCode *code) {
  Parameters held = {0};
  ARRAY_EACH (declaration, code->declarations)
    ARRAY_PUSH(held, parameter_hold(&declaration->declared, declaration->file_hash));
  return held;
}
