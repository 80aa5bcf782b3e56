// Checking a value from a script against the uniform that it is meant for.
#pragma once

#include "draw/shader.h"

typedef enum { GIVEN_NUMBERS, GIVEN_BOOLEANS, GIVEN_COLORS, GIVEN_TEXTURES } GivenKind;

typedef struct {
  GivenKind kind;
  size_t count;
  const double *numbers;
  Texture *const *textures;
} GivenValue;

// `name` may pick an array's element, as in "weights[2]". Only a wrong type fails.
bool shader_set(Shader *shader, const char *name, GivenValue given, Error *error);
