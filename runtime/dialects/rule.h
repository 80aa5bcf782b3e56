// A particle system's rule: GLSL statements, among which uniforms, includes and functions may stand.
#pragma once

#include "dialects/dialect.h"

// The pass has an input for each of these fields that the rule has a use for.
#define RULE_COLORS GLSL_RESERVED_PREFIX "colors"
#define RULE_SIZES GLSL_RESERVED_PREFIX "sizes"
#define RULE_DATA GLSL_RESERVED_PREFIX "data"

// `declarations` has a line for each uniform that the script gives, as in "vec2 wind" or "float weights[4]",
// and may be NULL. The rule's own declarations come first. The caller frees `spec`, even after a failure.
bool rule_describe(const DialectRequest *request, const char *declarations, EffectSpec *spec, Error *error);
// Whether a sketch's `step` names a file, as opposed to being the rule itself.
bool rule_is_path(const char *text);
