// Checking a value from a script against the uniform that it is meant for.
#pragma once

#include "render/shader.h"

typedef enum { GIVEN_NUMBERS, GIVEN_BOOLEANS, GIVEN_COLORS, GIVEN_RESOURCES } GivenKind;

typedef struct {
  GivenKind kind;
  size_t count;
  const double *numbers;
  void *const *resources;
} GivenValue;

// `name` may pick an array's element, as in "weights[2]", or a member, as in "lights[0].color". Only a wrong
// type fails. The value goes into `set`: the shader's own `values`, or those of one use.
bool shader_set(Shader *shader, UniformSet *set, const char *name, GivenValue given, Error *error);
// The uniform that such a name leads to, or NULL.
const ProgramInput *shader_find_settable(const Shader *shader, const char *name);
// Warns if no pass declares the uniform. A NULL `file` means the script's current call.
void shader_check_name(const Shader *shader, const char *name, const char *file);
