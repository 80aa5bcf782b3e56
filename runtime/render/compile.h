// From a pass's GLSL to a linked program.
#pragma once

#include "dialects/effect_spec.h"
#include "glsl/rewrite/rewrite.h"
#include "glsl/rewrite/wide.h"
#include "gpu/program.h"
#include "gpu/uniforms.h"

// The program again, rewritten for wide points or lines. It is made when first needed.
typedef struct {
  Program *program;
  const ProgramInput *setting; // its GLSL_WIDE_UNIFORM, or NULL
  bool was_compiled;
} WideProgram;

// The driver calls a member "NAME.member" where the block has an instance, and otherwise just "member".
typedef struct {
  char *name, *instance; // the second may be NULL
} BlockName;

typedef struct {
  WideProgram *wide;      // one for each Widening, once a shader has it
  Program *program;       // its inputs carry the user's own names
  ARRAY(char *) declared; // every uniform in the text, ended by NULL
  ARRAY(char *) members;  // every member of a struct or block, ended by NULL
  ARRAY(BlockName) blocks;
  GlslInjections injections;
  Map by_name; // positions among the program's uniforms
  Map lengths; // of the arrays as declared, where that is known
  UniformSet defaults;
  GlslListing *listings[GLSL_STAGES]; // indexed by GlslStage; NULL for an absent one
  ARRAY(EffectParameter) annotated;   // the uniforms whose comments make them parameters
  const HostUniform *host_uniforms;   // its dialect's; may be NULL
  bool sees_each_draw;                // batching would change what it observes
  bool sets_point_size;               // the last stage before the fragment one writes gl_PointSize
  bool expects_points;                // that, or the fragment shader reads gl_PointCoord
  unsigned clip_distances;            // a bit for each that the last stage before the fragment one writes
  bool writes_depth;                  // the fragment shader mentions gl_FragDepth
  bool is_compute;
  bool sees_samples;     // it may treat a pixel's samples differently
  bool may_leave_gaps;   // a shape that covers a pixel may not write it
  bool applies_color;    // the vertex shader multiplies by the drawing colour itself
  bool own_vertex;       // some stage before the fragment one is not built in
  bool has_later_stages; // it has a geometry or tessellation stage
  bool own_fragment;     // the fragment shader is not the built-in one
  bool reads_surface;    // the fragment shader asks for a material, or for what only one gives
  uint64_t hash;         // of the text
  int draws;             // counts only the first few
} Compiled;

typedef struct {
  const char *vertex;  // an embedded file
  const char *defines; // for the fragment shader
} StandardStages;

// An absent stage is a built-in one; `standard` is NULL for the usual ones. The caller calls compiled_free,
// unless it fails.
bool compile_pass(Compiled *compiled, const EffectPass *pass, const StandardStages *standard,
                  GlslInjections injections, Error *error);
void compiled_free(Compiled *compiled);
// Takes over another fragment stage's text, and gives as much as wide_draw needs. Its program is as from
// program_new_variant, and may be NULL. The caller calls compiled_free.
Compiled compiled_variant(const Compiled *compiled, char *fragment);
// NULL for a uniform that the program does not use.
const ProgramInput *compiled_uniform(const Compiled *compiled, const char *name);
// Whether geometry has to give it, since Luster has no default for it.
bool compiled_attribute_is_custom(const ProgramInput *attribute);
