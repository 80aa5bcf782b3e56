// A uniform's default and range, as its comment or initialiser gives them.
#pragma once

#include "base/literal.h"

typedef struct {
  double values[16];
  int count;
  Literal literal;
} GlslDefault;

// Reads `= 1.5`, `= vec2(1, 0)`, `= 1, 0`, `= #ff8000` and the like. Returns the text after it, or NULL.
const char *glsl_read_default(const char *text, bool is_scalar, GlslDefault *found);
