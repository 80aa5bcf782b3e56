// What the comment beside a uniform makes of it: a parameter with a default, a range and a control.
#pragma once

#include "dialects/effect_spec.h"

// Fills in how a person would adjust the uniform, or returns false for one that is no parameter. The
// strings are the uniform's own.
bool annotation_describe(const GlslUniform *uniform, EffectParameter *parameter);
// Fails where the comment's default is a mistyped number, and warns of any other default or range that cannot
// be read.
bool annotation_check(const GlslUniform *uniform, Error *error);
// Gives a number or vector that has no range one that suits its default.
void annotation_guess_control(EffectParameter *parameter);
