// Chooses the control for an annotated uniform.
#include "base/words.h"
#include "media/glsl_default.h"

#include <math.h>

static bool name_holds_any(const char *name, const char *const *parts) {
  while (*parts && !strcasestr(name, *parts)) parts++;
  return *parts != NULL;
}

static bool is_named_as_color(const EffectParameter *parameter) {
  static const char *const PARTS[] = {"color", "colour", "tint", "rgb", NULL};
  return parameter->count >= 3 && !parameter->is_whole && name_holds_any(parameter->name, PARTS);
}

static bool looks_like_color(const EffectParameter *parameter) {
  static const char *const GEOMETRIC[] = {"pos",    "dir",    "axis", "offset", "origin",
                                          "center", "centre", "size", "scale",  NULL};
  bool in_gamut = parameter->count >= 3 && !parameter->is_whole;
  for (int i = 0; i < parameter->count; i++)
    in_gamut = in_gamut && parameter->defaults[i] >= 0 && parameter->defaults[i] <= 1;
  return is_named_as_color(parameter) || (in_gamut && !name_holds_any(parameter->name, GEOMETRIC));
}

static void set_range(EffectParameter *parameter, double minimum, double maximum) {
  for (int i = 0; i < parameter->count; i++) {
    parameter->minimum[i] = minimum;
    parameter->maximum[i] = maximum;
  }
}

void glsl_guess_control(EffectParameter *parameter) {
  double largest = 0, smallest = 0;
  for (int i = 0; i < parameter->count; i++) {
    largest = fmax(largest, fabs(parameter->defaults[i]));
    smallest = fmin(smallest, parameter->defaults[i]);
  }
  double reach = largest > 0 && largest < 0.01 ? 0.02 : largest < 1 ? 1 : 2 * largest;
  if (parameter->is_whole) reach = fmax(reach, 10);
  parameter->control = looks_like_color(parameter) ? CONTROL_COLOR : CONTROL_SLIDER;
  set_range(parameter, smallest < 0 ? -reach : 0, reach);
}

// 0 for a type that no control suits.
static int components_of(const char *type) {
  static const char *const TYPES[] = {"float", "vec2",  "vec3",  "vec4",  "int",   "ivec2",
                                      "ivec3", "ivec4", "uint",  "uvec2", "uvec3", "uvec4",
                                      "bool",  "bvec2", "bvec3", "bvec4", NULL};
  int position = words_find(TYPES, type);
  return position < 0 ? 0 : position % 4 + 1;
}

bool glsl_describe_parameter(const GlslUniform *uniform, EffectParameter *parameter) {
  int count = components_of(uniform->type);
  bool lacks_default = !uniform->default_count && !uniform->has_initialiser && uniform->has_range;
  if (!count || uniform->is_array || !*uniform->file || (uniform->default_count != count && !lacks_default))
    return false;
  *parameter = (EffectParameter){.name = (char *)uniform->name,
                                 .count = count,
                                 .is_whole = strchr("iu", *uniform->type),
                                 .is_unsigned = *uniform->type == 'u',
                                 .file = (char *)uniform->file,
                                 .line = uniform->line,
                                 .syntax = uniform->has_initialiser && !uniform->comment_has_default
                                               ? SYNTAX_INITIALISER
                                           : uniform->shares_comment ? SYNTAX_SHARED_COMMENT
                                                                     : SYNTAX_COMMENT,
                                 .lacks_default = lacks_default};
  memcpy(parameter->defaults, uniform->defaults, sizeof parameter->defaults);
  glsl_guess_control(parameter);
  if (uniform->has_range) {
    parameter->control =
        is_named_as_color(parameter) && uniform->maximum == 1 ? CONTROL_COLOR : CONTROL_SLIDER;
    set_range(parameter, uniform->minimum, uniform->maximum);
  }
  if (count >= 3 && strstr(uniform->comment, "= #")) parameter->control = CONTROL_COLOR;
  if (*uniform->type == 'b') parameter->control = CONTROL_TOGGLE;
  return true;
}
