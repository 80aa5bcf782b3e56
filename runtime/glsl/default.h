// A uniform's default and range, as its comment or initialiser gives them.
#pragma once

#include "tuning/literal.h"

typedef struct {
  double values[16];
  int count;
  Literal literal;
} GlslDefault;

// Reads `= 1.5`, `= vec2(1, 0)`, `= 1, 0`, `= #ff8000` and the like. Returns the text after it, or NULL.
const char *glsl_read_default(const char *text, bool is_scalar, GlslDefault *found);
// Fills in how a person would adjust the uniform, or returns false for one that is no parameter. The
// strings are the uniform's own.
bool glsl_describe_parameter(const GlslUniform *uniform, EffectParameter *parameter);
// Fails where the comment's default is a mistyped number, and warns of any other default or range that cannot
// be read.
bool glsl_check_comment(const GlslUniform *uniform, Error *error);
// Gives a number or vector that has no range one that suits its default.
void glsl_guess_control(EffectParameter *parameter);
