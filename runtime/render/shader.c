#include "render/shader.h"

#include "base/hash.h"
#include "base/text.h"
#include "gpu/buffer.h"
#include "gpu/target.h"
#include "os/budget.h"
#include "render/shader_saver.h"
#include "tuning/settings.h"

enum { COMPILING_USES = 4 };

static void let_go_of_code(Shader *shader) {
  ARRAY_EACH (parameter, shader->parameters) parameter_let_go(*parameter);
  ARRAY_FREE(shader->parameters);
  shader_code_drop_objects(shader->code);
  shader_code_let_go(shader->code);
}

static void free_state(Shader *shader) {
  feedbacks_free(&shader->feedbacks);
  uniforms_free(&shader->values);
  uniforms_free(&shader->initial_values);
}

static void destroy(void *object) {
  Shader *shader = object;
  let_go_of_code(shader);
  free_state(shader);
  uniforms_free(&shader->use_values);
  uniforms_free(&shader->overrides);
  ARRAY_FREE(shader->slots);
}

const ObjectType SHADER_TYPE = {"shader", destroy, NULL, &SHADER_SAVER};

const char *shader_resource_misfit(const ProgramInput *input, const void *resource) {
  ValueKind kind = input->type->kind;
  if (((const Object *)resource)->type == &BUFFER_TYPE) {
    if (kind != VALUE_STORAGE && kind != VALUE_BLOCK) return "a buffer";
    return ((const Buffer *)resource)->size < input->least_bytes ? "a buffer that is too small for it" : NULL;
  }
  const TextureSpec *spec = &((const Texture *)resource)->spec;
  if (kind != VALUE_SAMPLER && kind != VALUE_IMAGE) return "a texture";
  if (spec->shape != input->type->shape) return SHAPE_NOUNS[spec->shape];
  if (input->type->compares && !spec->is_depth) return "a texture that is not a canvas's depth";
  if (input->formats && !(input->formats >> spec->format & 1))
    return "a texture whose format its layout does not name";
  bool can_be_image = !spec->srgb && !spec->is_depth && spec->format != FORMAT_RGB8;
  return kind == VALUE_IMAGE && !can_be_image ? "an sRGB, rgb8 or depth texture" : NULL;
}

// A value set for an earlier program may not suit this one.
static const Uniform *find_fitting(const UniformSet *set, const ProgramInput *input) {
  const Uniform *value = uniforms_find(set, input->name);
  if (!value) return NULL;
  ARRAY_EACH (resource, value->resources)
    if (*resource && shader_resource_misfit(input, *resource)) return NULL;
  if (value_type_is_resource(input->type)) return value->resources.count ? value : NULL;
  return value->numbers.count >= (size_t)value_type_size(input->type) ? value : NULL;
}

static void fill_slot(const Shader *shader, ShaderSlot *slot) {
  slot->value = find_fitting(&shader->values, slot->input);
  slot->is_scripts = slot->value != NULL;
  if (!slot->value) slot->value = find_fitting(&shader->overrides, slot->input);
  if (!slot->value && !slot->builtin) slot->value = find_fitting(&shader->compiled.defaults, slot->input);
}

static void find_value(Shader *shader, ShaderSlot *slot) {
  fill_slot(shader, slot);
  // The built-in vertex shader's own uniforms can be batched, unless a script gives them values.
  if (slot->builtin && slot->builtin->per_draw && (slot->value || !slot->builtin->name))
    shader->draws_alone = true;
}

void shader_values_changed(Shader *shader) {
  shader->draws_alone = shader->compiled.sees_each_draw || shader->has_storage;
  ARRAY_EACH (slot, shader->slots) find_value(shader, slot);
}

void shader_value_changed(Shader *shader, const char *name) {
  const ProgramInput *input = compiled_uniform(&shader->compiled, name);
  if (input) find_value(shader, &shader->slots.items[input - shader->compiled.program->uniforms.items]);
}

uint64_t shader_values_hash(const Shader *shader) {
  uint64_t hash = 0;
  ARRAY_EACH (value, shader->values) hash += uniform_hash(value);
  ARRAY_EACH (parameter, shader->parameters)
    hash = hash_bytes(hash, (*parameter)->value, (size_t)(*parameter)->declared.count * sizeof(double));
  return hash;
}

static Parameter *parameter_named(const Shader *shader, const char *name) {
  ARRAY_EACH (parameter, shader->parameters)
    if (strcmp((*parameter)->declared.name, name) == 0) return *parameter;
  return NULL;
}

static void add_override(Shader *shader, const char *name, int size) {
  const Parameter *parameter = parameter_named(shader, name);
  const Setting *setting = settings_find(name);
  double numbers[16];
  if (parameter)
    uniforms_put_numbers(&shader->overrides, name, 0, parameter->value, (size_t)parameter->declared.count);
  else if (setting && setting_fit(setting, size, numbers))
    uniforms_put_numbers(&shader->overrides, name, 0, numbers, (size_t)size);
}

// Gives a parameter's new value to every shader that has it.
static void follow_parameter(const Parameter *parameter) {
  for (Shader *shader = NULL; (shader = objects_next(&SHADER_TYPE, shader));) {
    if (parameter_named(shader, parameter->declared.name) != parameter) continue;
    add_override(shader, parameter->declared.name, parameter->declared.count);
    shader_values_changed(shader);
  }
}

void shader_list_parameters(const Shader *shader) {
  ARRAY_EACH (parameter, shader->parameters) parameter_see(*parameter, false);
  for (size_t i = 0; shader->effect && i < shader->effect->earlier.count; i++)
    shader_list_parameters(shader->effect->earlier.items[i]);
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

void shader_link_values(Shader *shader) {
  program_forget_values(shader->compiled.program);
  shader->slots.count = 0;
  shader->has_storage = false;
  shader->has_custom_attributes = false;
  ARRAY_EACH (attribute, shader->compiled.program->attributes)
    shader->has_custom_attributes |= compiled_attribute_is_custom(attribute);
  uniforms_free(&shader->overrides);
  ARRAY_EACH (value, shader->compiled.defaults) add_override(shader, value->name, (int)value->numbers.count);
  ARRAY_EACH (input, shader->compiled.program->uniforms) {
    ARRAY_PUSH(shader->slots, (ShaderSlot){.input = input,
                                           .builtin = builtin_for(shader, input),
                                           .parameter = parameter_named(shader, input->name)});
    shader->has_storage |= input->type->kind == VALUE_IMAGE || input->type->kind == VALUE_STORAGE;
    if (input->type->kind < VALUE_SAMPLER) add_override(shader, input->name, value_type_size(input->type));
  }
  shader_values_changed(shader);
}

static void take_code(Shader *shader, ShaderCode *code, Parameters parameters) {
  shader->code = code;
  shader->compiled = code->compiled;
  shader->effect = code->effect;
  shader->parameters = parameters;
  ARRAY_EACH (parameter, parameters) (*parameter)->on_change = follow_parameter;
}

Shader *shader_new(const Compiled *compiled, Effect *effect, Parameters parameters) {
  Shader *shader = object_new(&SHADER_TYPE, sizeof *shader);
  take_code(shader, shader_code_new(compiled, effect, parameters), parameters);
  shader->object.content_hash = compiled->hash;
  shader_link_values(shader);
  return shader;
}

Shader *shader_new_standard(const StandardStages *stages, Error *error) {
  Compiled compiled;
  if (!compile_pass(&compiled, &(EffectPass){0}, stages, (GlslInjections){0}, error)) return NULL;
  Shader *shader = shader_new(&compiled, NULL, (Parameters){0});
  shader->code->standard_vertex = string_copy(stages->vertex);
  shader->code->standard_defines = string_copy(stages->defines);
  return shader;
}

// A parameter takes its place in the file from whoever held it last, which may have been other code.
static void place_earlier_parameters(const ShaderCode *code) {
  for (size_t i = 0; code->effect && i < code->effect->earlier.count; i++) {
    const ShaderCode *earlier = code->effect->earlier.items[i]->code; // NULL while it is being woken
    Parameters held = earlier ? shader_code_hold_parameters(earlier) : (Parameters){0};
    ARRAY_EACH (parameter, held) parameter_let_go(*parameter);
    ARRAY_FREE(held);
  }
}

void shader_set_code(Shader *shader, ShaderCode *code) {
  shader_code_retain_objects(shader_code_share(code));
  place_earlier_parameters(code);
  Parameters parameters = shader_code_hold_parameters(code);
  let_go_of_code(shader);
  shader->slots.count = 0;
  take_code(shader, code, parameters);
}

void shader_forget_state(Shader *shader) {
  object_preserve(shader);
  free_state(shader);
  shader_link_values(shader);
}

const ProgramInput *shader_uniform(const Shader *shader, const char *name) {
  const ProgramInput *input = compiled_uniform(&shader->compiled, name);
  for (size_t i = 0; !input && shader->effect && i < shader->effect->earlier.count; i++)
    input = compiled_uniform(&shader->effect->earlier.items[i]->compiled, name);
  return input;
}

Texture *shader_slot_texture(const ShaderSlot *slot, size_t element, Texture *drawn) {
  if (slot->value)
    return element < slot->value->resources.count ? slot->value->resources.items[element] : NULL;
  return slot->builtin ? drawn : NULL;
}

// The image uniform that holds the texture, or NULL.
static const ProgramInput *image_holding(const Shader *shader, const Texture *texture) {
  if (!shader->has_storage) return NULL;
  ARRAY_EACH (slot, shader->slots)
    for (int i = 0; slot->input->type->kind == VALUE_IMAGE && i < slot->input->length; i++)
      if (slot->value->resources.items[i] == texture) return slot->input;
  return NULL;
}

static void bind_textures(const Shader *shader, const ShaderSlot *slot, const DrawInputs *draw) {
  Texture *canvas = draw->pass->canvas;
  Sampling sampling = slot->value ? slot->value->sampling : draw->sampling;
  if (slot->input->type->compares) sampling = (Sampling){.overrides = true, .compares = true};
  for (int i = 0; i < slot->input->length; i++) {
    Texture *texture = shader_slot_texture(slot, (size_t)i, draw->texture);
    bool is_output = pass_draws_into(draw->pass, texture) && !texture->depth_of;
    if (!is_output) object_record_use(canvas, texture);
    if (image_holding(shader, texture))
      texture = target_duplicate(texture);
    else if (is_output)
      texture = target_snapshot(texture);
    texture_bind(texture, slot->input->unit + i, slot->input->type->shape, sampling);
  }
}

static void bind_storage(const ShaderSlot *slot) {
  for (int i = 0; i < slot->input->length; i++) {
    if (slot->input->type->kind == VALUE_IMAGE)
      texture_bind_image(slot->value->resources.items[i], slot->input->unit + i);
    else
      buffer_bind_storage(slot->value->resources.items[i], slot->input->unit);
  }
}

static bool is_storage(const ShaderSlot *slot) {
  return slot->input->type->kind == VALUE_IMAGE || slot->input->type->kind == VALUE_STORAGE;
}

bool shader_check_storage(const Shader *shader, Error *error) {
  for (const ShaderSlot *slot = shader->slots.items;
       shader->has_storage && slot < shader->slots.items + shader->slots.count; slot++) {
    for (size_t i = 0; is_storage(slot) && i < (size_t)slot->input->length; i++)
      if (!slot->value || i >= slot->value->resources.count || !slot->value->resources.items[i])
        return error_set(error, "the shader's %s '%s' has not been set", slot->input->type->name,
                         slot->input->name);
  }
  return true;
}

bool shader_check_targets(const Shader *shader, const Pass *pass, Error *error) {
  for (int i = shader->has_storage ? pass_output_count(pass) : 0; i-- > 0;) {
    const ProgramInput *image = image_holding(shader, pass->canvases[i]);
    if (image)
      return error_set(error, "the shader's %s '%s' is a canvas that it draws into", image->type->name,
                       image->name);
  }
  return true;
}

// A driver may leave most of a compile until a program's first uses.
void shader_begin_work(const Shader *shader) {
  if (shader->compiled.draws < COMPILING_USES) budget_pause(PAUSE_LOAD, 1);
}

void shader_end_work(Shader *shader) {
  if (shader->compiled.draws < COMPILING_USES) {
    budget_resume(PAUSE_LOAD, true);
    shader->compiled.draws++;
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

static void note_use(const ShaderSlot *slot) {
  Parameter *parameter = slot->parameter;
  unsigned now = frame_now()->drawing + 1; // the top level's is 0
  parameter_see(parameter, !slot->is_scripts);
  *(slot->is_scripts ? &parameter->overridden_at : &parameter->obeyed_at) = now;
  for (size_t i = 0;
       slot->is_scripts && i < slot->value->numbers.count && i < COUNT_OF(parameter->scripts_value); i++)
    parameter->scripts_value[i] = slot->value->numbers.items[i];
}

static inline void use_slot(const Shader *shader, ShaderSlot *slot, const DrawInputs *draw) {
  if (slot->parameter) note_use(slot);
  if (slot->input->type->kind == VALUE_SAMPLER)
    bind_textures(shader, slot, draw);
  else if (is_storage(slot))
    bind_storage(slot);
  else if (slot->input->block)
    uniform_block_bind(slot->input->block, slot->value ? slot->value->resources.items[0] : NULL,
                       slot->input->unit);
  else if (slot->value)
    send_value(slot);
  else if (slot->builtin || slot->sent_version)
    send_builtin(slot, draw);
}

void shader_use(Shader *shader, const DrawInputs *draw) {
  program_use(shader->compiled.program);
  ARRAY_EACH (slot, shader->slots) use_slot(shader, slot, draw);
}

static void fill_borrowed_slot(const ValueLender *lender, ShaderSlot *slot) {
  slot->parameter = parameter_named(lender->base, slot->input->name);
  fill_slot(lender->base, slot);
  for (size_t i = 0; i < COUNT_OF(lender->sets) && !slot->value; i++)
    if (lender->sets[i]) slot->value = find_fitting(lender->sets[i], slot->input);
}

void shader_use_variant(const Shader *shader, const Program *variant, const DrawInputs *draw) {
  program_forget_values(variant);
  program_use(variant);
  ARRAY_EACH (uniform, variant->uniforms) {
    ProgramInput input = *uniform;
    input.name = glsl_user_name(uniform->name);
    const ValueLender *lender = shader->lender.base ? &shader->lender : &(ValueLender){.base = shader};
    ShaderSlot slot = {&input, .builtin = builtin_for(lender->base, &input)};
    fill_borrowed_slot(lender, &slot);
    if (!is_storage(&slot) || (slot.value && slot.value->resources.count >= (size_t)input.length))
      use_slot(shader, &slot, draw);
    free(input.name);
  }
}

void shader_borrow_values(Shader *derived, ValueLender lender) {
  // The built-in uniforms follow from the base's code, which is always the same.
  ARRAY_EACH (slot, derived->slots)
    if (!derived->lender.base) slot->builtin = builtin_for(lender.base, slot->input);
  derived->lender = lender;
  ARRAY_EACH (slot, derived->slots) fill_borrowed_slot(&lender, slot);
}

bool shader_reads_targets(const Shader *shader, const Pass *pass) {
  ARRAY_EACH (slot, shader->slots)
    for (size_t i = 0;
         slot->value && slot->input->type->kind == VALUE_SAMPLER && i < slot->value->resources.count; i++)
      if (pass_draws_into(pass, slot->value->resources.items[i])) return true;
  return false;
}
