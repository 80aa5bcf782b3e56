#include "draw/shader.h"

#include "draw/settings.h"
#include "gpu/target.h"

void effect_free(Effect *effect) {
  if (!effect) return;
  effect_spec_free(&effect->spec);
  ARRAY_EACH (pass, effect->earlier) object_drop(*pass);
  ARRAY_EACH (texture, effect->media) object_drop(*texture);
  ARRAY_FREE(effect->earlier);
  ARRAY_FREE(effect->media);
  free(effect);
}

static void destroy(void *object) {
  Shader *shader = object;
  compiled_free(&shader->compiled);
  effect_free(shader->effect);
  uniforms_free(&shader->use_values);
  histories_free(&shader->histories);
  uniforms_free(&shader->overrides);
  uniforms_free(&shader->values);
  uniforms_free(&shader->initial_values);
  ARRAY_FREE(shader->slots);
}

const ObjectType SHADER_TYPE = {"shader", destroy};

// A value set for an earlier program may not suit this one.
static const Uniform *find_fitting(const UniformSet *set, const ProgramInput *input) {
  const Uniform *value = uniforms_find(set, input->name);
  if (!value) return NULL;
  if (input->type->kind == VALUE_SAMPLER) return value->textures.count ? value : NULL;
  return value->numbers.count >= (size_t)value_type_size(input->type) ? value : NULL;
}

void shader_values_changed(Shader *shader) {
  shader->draws_alone = shader->compiled.sees_each_draw;
  ARRAY_EACH (slot, shader->slots) {
    slot->value = find_fitting(&shader->values, slot->input);
    if (!slot->value) slot->value = find_fitting(&shader->overrides, slot->input);
    // The built-in vertex shader's own uniforms can be batched, unless a script gives them values.
    if (slot->builtin && slot->builtin->per_draw && (slot->value || !slot->builtin->name))
      shader->draws_alone = true;
    if (!slot->value && !slot->builtin) slot->value = find_fitting(&shader->compiled.defaults, slot->input);
  }
}

static void add_override(Shader *shader, const char *name, int size) {
  const Setting *setting = settings_find(name);
  double numbers[16];
  if (setting && setting_fit(setting, size, numbers))
    uniforms_put_numbers(&shader->overrides, name, 0, numbers, (size_t)size);
}

// Drawn on a shape, a shader of another dialect sees the shape's texture as its first image.
static const Builtin *builtin_for(const Shader *shader, const ProgramInput *uniform) {
  const Builtin *builtin = builtin_find(uniform->name, shader->compiled.host_uniforms);
  if (builtin || !shader->effect || !shader->compiled.host_uniforms) return builtin;
  ARRAY_EACH (input, ARRAY_LAST(shader->effect->spec.passes).inputs)
    if (input->slot == 1 && strcmp(input->sampler, uniform->name) == 0)
      return builtin_find("u_texture", NULL);
  return NULL;
}

static void make_slots(Shader *shader) {
  shader->slots.count = 0;
  uniforms_free(&shader->overrides);
  ARRAY_EACH (value, shader->compiled.defaults) add_override(shader, value->name, (int)value->numbers.count);
  ARRAY_EACH (input, shader->compiled.program->uniforms) {
    ARRAY_PUSH(shader->slots, (ShaderSlot){.input = input, .builtin = builtin_for(shader, input)});
    if (input->type->kind < VALUE_SAMPLER) add_override(shader, input->name, value_type_size(input->type));
  }
  shader->object.recipe = shader->compiled.hash;
  shader_values_changed(shader);
}

Shader *shader_new(const Compiled *compiled, Effect *effect) {
  Shader *shader = object_new(&SHADER_TYPE, sizeof *shader);
  shader->compiled = *compiled;
  shader->effect = effect;
  make_slots(shader);
  return shader;
}

void shader_swap_programs(Shader *a, Shader *b) {
  Shader kept = *a;
  a->compiled = b->compiled;
  a->effect = b->effect;
  b->compiled = kept.compiled;
  b->effect = kept.effect;
  make_slots(a);
  make_slots(b);
}

const ProgramInput *shader_uniform(const Shader *shader, const char *name) {
  const ProgramInput *input = compiled_uniform(&shader->compiled, name);
  for (size_t i = 0; !input && shader->effect && i < shader->effect->earlier.count; i++)
    input = compiled_uniform(&shader->effect->earlier.items[i]->compiled, name);
  return input;
}

static Texture *slot_texture(const ShaderSlot *slot, size_t element, const DrawInputs *draw) {
  if (slot->value) return element < slot->value->textures.count ? slot->value->textures.items[element] : NULL;
  return slot->builtin ? draw->texture : NULL;
}

static void bind_textures(const ShaderSlot *slot, const DrawInputs *draw) {
  Texture *canvas = draw->pass->canvas;
  for (int i = 0; i < slot->input->length; i++) {
    Texture *texture = slot_texture(slot, (size_t)i, draw);
    if (texture != canvas) object_record_use(canvas, texture);
    texture_bind(texture == canvas ? target_snapshot(canvas) : texture, slot->input->unit + i,
                 slot->input->type->shape, slot->value ? slot->value->sampling : (Sampling){0});
  }
}

static void send_value(ShaderSlot *slot) {
  if (slot->sent_version == slot->value->version) return;
  slot->sent_version = slot->value->version;
  int length = (int)slot->value->numbers.count / value_type_size(slot->input->type);
  program_set(slot->input, slot->value->numbers.items, length);
}

// A uniform that has lost its value goes back to zero.
static void send_builtin(ShaderSlot *slot, const DrawInputs *draw) {
  static const unsigned long FROM_BUILTIN = ~0UL;
  float value[16] = {0};
  if (slot->builtin) builtin_read(slot->builtin, draw, slot->input->type, value);
  if (slot->sent_version == FROM_BUILTIN && memcmp((void *)value, (void *)slot->sent, sizeof value) == 0)
    return;
  slot->sent_version = FROM_BUILTIN;
  memcpy(slot->sent, value, sizeof value);
  double numbers[16];
  for (int i = 0; i < 16; i++) numbers[i] = value[i];
  program_set(slot->input, numbers, 1);
}

void shader_use(Shader *shader, const DrawInputs *draw) {
  program_use(shader->compiled.program);
  ARRAY_EACH (slot, shader->slots) {
    if (slot->input->type->kind == VALUE_SAMPLER)
      bind_textures(slot, draw);
    else if (slot->value)
      send_value(slot);
    else if (slot->builtin || slot->sent_version)
      send_builtin(slot, draw);
  }
}

bool shader_samples(const Shader *shader, const Texture *texture) {
  ARRAY_EACH (value, shader->values)
    ARRAY_EACH (sampled, value->textures)
      if (*sampled == texture) return true;
  return false;
}
