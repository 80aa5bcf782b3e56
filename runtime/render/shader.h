// A shader: a program that a reload may replace, and the uniform values that outlive it.
#pragma once

#include "render/builtins.h"
#include "render/feedback.h"
#include "render/shader_code.h"

// Where one of the program's uniforms gets its value.
typedef struct {
  const ProgramInput *input;
  const Uniform *value;
  const Builtin *builtin;
  Parameter *parameter;       // may be NULL
  bool is_scripts;            // the value is
  unsigned long sent_version; // 0 until something is sent
  float sent[16];
} ShaderSlot;

// A derived shader takes its base's values, and failing those the ones in the sets. A set may be NULL.
typedef struct {
  const Shader *base;
  const UniformSet *sets[3];
} ValueLender;

struct Shader {
  Object object;
  ShaderCode *code;
  Compiled compiled;     // the code's, as is the effect
  Effect *effect;        // NULL for a built-in shader, and for an earlier pass
  Parameters parameters; // held; they go with the program
  Feedbacks feedbacks;
  UniformSet use_values; // where a binding gathers those of one use as an effect
  UniformSet overrides;  // from --set and from sliders
  UniformSet values;
  UniformSet initial_values; // those that the top level gave it
  ARRAY(ShaderSlot) slots;
  ValueLender lender; // of a derived shader; it is sound only during a draw
  bool draws_alone, has_storage, has_custom_attributes;
};

extern const ObjectType SHADER_TYPE;

// Takes over all three; `effect` may be NULL. The caller owns the reference.
Shader *shader_new(const Compiled *compiled, Effect *effect, Parameters parameters);
// One of the built-in ones. The caller owns the reference.
Shader *shader_new_standard(const StandardStages *stages, Error *error);
// Shares the code in place of its own, and keeps its values. shader_link_values must follow.
void shader_set_code(Shader *shader, ShaderCode *code);
// Finds where each of the program's uniforms gets its value, and forgets what the program has been sent.
void shader_link_values(Shader *shader);
// Forgets its values and feedback, as if it had just been loaded.
void shader_forget_state(Shader *shader);
// Call it after changing `values` directly, and object_preserve before.
void shader_values_changed(Shader *shader);
// It is enough after changing one of them, if the others have not moved.
void shader_value_changed(Shader *shader, const char *name);
// Identifies the script's values and the parameters'.
uint64_t shader_values_hash(const Shader *shader);
// Keeps its parameters listed through a save, even if the frame does not draw with it.
void shader_list_parameters(const Shader *shader);

// The uniform of that name in any pass that uses it, or NULL.
const ProgramInput *shader_uniform(const Shader *shader, const char *name);
// What is wrong with a texture or buffer for a uniform, as in "was given ...", or NULL.
const char *shader_resource_misfit(const ProgramInput *input, const void *resource);
// What an element of a sampler reads in a draw whose own texture is `drawn`. May be NULL.
Texture *shader_slot_texture(const ShaderSlot *slot, size_t element, Texture *drawn);
// Whether it samples something that the pass draws into.
bool shader_reads_targets(const Shader *shader, const Pass *pass);
// Every image and storage block must have been set before the shader is used.
bool shader_check_storage(const Shader *shader, Error *error);
// Follows that, for a draw: OpenGL gives no order to stores and fragments that reach one canvas.
bool shader_check_targets(const Shader *shader, const Pass *pass, Error *error);
// Makes the program current, with every uniform and texture in place.
void shader_use(Shader *shader, const DrawInputs *draw);
// The same for a variant of its program, which may read uniforms that the driver dropped from the original.
void shader_use_variant(const Shader *shader, const Program *variant, const DrawInputs *draw);
// The values last for one draw.
void shader_borrow_values(Shader *derived, ValueLender lender);
// These bracket the draw or dispatch that follows.
void shader_begin_work(const Shader *shader);
void shader_end_work(Shader *shader);
