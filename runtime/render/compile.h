// From a pass's GLSL to a linked program.
#pragma once

#include "dialects/effect_spec.h"
#include "glsl/rewrite/wide.h"
#include "gpu/program.h"
#include "render/uniforms.h"

// The program again, rewritten for wide points or lines. It is made when first needed.
typedef struct {
  Program *program;
  const ProgramInput *setting; // its GLSL_WIDE_UNIFORM, or NULL
  bool was_compiled;
} WideProgram;

typedef struct {
  WideProgram *wide;      // one for each Widening, once a shader has it
  Program *program;       // its inputs carry the user's own names
  ARRAY(char *) declared; // every uniform in the text, ended by NULL
  UniformSet defaults;
  GlslListing *listings[3];         // indexed by GlslStage; NULL for an absent one
  ARRAY(EffectParameter) annotated; // the uniforms whose comments make them parameters
  const HostUniform *host_uniforms; // its dialect's; may be NULL
  bool sees_each_draw;              // batching would change what it observes
  bool sets_point_size;             // the vertex shader writes gl_PointSize
  bool expects_points;              // that, or the fragment shader reads gl_PointCoord
  bool is_compute;
  bool may_leave_gaps; // a shape that covers a pixel may not write it
  bool applies_color;  // the vertex shader multiplies by the drawing colour itself
  bool own_vertex;     // the vertex shader is not the built-in one
  bool own_fragment;   // the fragment shader is not the built-in one
  uint64_t hash;       // of the text
  int draws;           // counts only the first few
} Compiled;

typedef struct {
  const char *vertex;  // an embedded file
  const char *defines; // for the fragment shader
} StandardStages;

// An absent stage is a built-in one; `standard` is NULL for the usual ones. The caller calls compiled_free,
// unless it fails.
bool compile_pass(Compiled *compiled, const EffectPass *pass, const StandardStages *standard, Error *error);
void compiled_free(Compiled *compiled);
// NULL for a uniform that the program does not use.
const ProgramInput *compiled_uniform(const Compiled *compiled, const char *name);
// Whether geometry has to give it, since Luster has no default for it.
bool compiled_attribute_is_custom(const ProgramInput *attribute);
