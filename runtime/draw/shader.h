// A shader: a program that a reload may replace, and the uniform values that outlive it.
#pragma once

#include "draw/builtins.h"
#include "draw/compile.h"

// Where one of the program's uniforms gets its value.
typedef struct {
  const ProgramInput *input;
  const Uniform *value;
  const Builtin *builtin;
  unsigned long sent_version; // 0 until something is sent
  float sent[16];
} ShaderSlot;

struct Shader {
  Object object;
  Compiled compiled;
  UniformSet values;
  UniformSet initial_values; // those that the top level gave it
  ARRAY(ShaderSlot) slots;
  bool draws_alone;
};

extern const ObjectType SHADER_TYPE;

// As compile_stages. The caller owns the reference.
Shader *shader_new(const StageSpec stages[2], const char *defines, Watch *watch, Error *error);
// Exchanges the programs, and leaves each shader its values.
void shader_swap_programs(Shader *a, Shader *b);
// Call it after changing `values` directly.
void shader_values_changed(Shader *shader);

// Whether the texture is among its values.
bool shader_samples(const Shader *shader, const Texture *texture);
// Makes the program current, with every uniform and texture in place.
void shader_use(Shader *shader, const DrawInputs *draw);
