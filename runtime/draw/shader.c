#include "draw/shader.h"

#include "gpu/target.h"

static void destroy(void *object) {
  Shader *shader = object;
  compiled_free(&shader->compiled);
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
    if (slot->value && slot->builtin && slot->builtin->per_draw) shader->draws_alone = true;
    if (!slot->value && !slot->builtin) slot->value = find_fitting(&shader->compiled.defaults, slot->input);
  }
}

static void make_slots(Shader *shader) {
  shader->slots.count = 0;
  ARRAY_EACH (input, shader->compiled.program->uniforms)
    ARRAY_PUSH(shader->slots, (ShaderSlot){.input = input, .builtin = builtin_find(input->name)});
  shader->object.recipe = shader->compiled.hash;
  shader_values_changed(shader);
}

Shader *shader_new(const StageSpec stages[2], const char *defines, Watch *watch, Error *error) {
  Compiled compiled;
  if (!compile_stages(&compiled, stages, defines, watch, error)) return NULL;
  Shader *shader = object_new(&SHADER_TYPE, sizeof *shader);
  shader->compiled = compiled;
  make_slots(shader);
  return shader;
}

void shader_swap_programs(Shader *a, Shader *b) {
  Compiled kept = a->compiled;
  a->compiled = b->compiled;
  b->compiled = kept;
  make_slots(a);
  make_slots(b);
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
    texture_bind(texture == canvas ? target_snapshot(canvas) : texture, slot->input->unit + i);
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
