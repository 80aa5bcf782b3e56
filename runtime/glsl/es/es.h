// Translates one stage of desktop GLSL into GLSL ES 3.00, within WebGL 2's rules. Every line keeps its
// number.
#pragma once

#include "base/array.h"
#include "glsl/glsl.h"

// A float that gives the size of points, in a vertex stage that does not set gl_PointSize.
#define GLSL_POINT_SIZE_UNIFORM GLSL_RESERVED_PREFIX "point_size"

// GLSL ES has no initialisers for uniforms, so the caller sets these. A struct has one for each member.
typedef struct {
  char *name;
  double *numbers;
  int count;
} GlslInitialValue;

typedef struct {
  char *text;         // NULL if it is refused
  char *refusal;      // in the form of a driver's log
  unsigned outputs;   // a bit for each colour that a fragment stage declares
  unsigned locations; // a bit for each that its varyings state
  ARRAY(GlslInitialValue) initial_values;
} GlslEsStage;

// GLSL ES joins varyings only by name, so those at `shared_locations` are named after them. Mistakes are
// stepped over, for the driver to report. GLSL ES 1.00 is left as it is. The caller calls glsl_es_free.
GlslEsStage glsl_to_es(const char *text, GlslStage stage, unsigned shared_locations);
void glsl_es_free(GlslEsStage *stage);
