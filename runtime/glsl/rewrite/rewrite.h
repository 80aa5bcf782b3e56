// Turns GLSL as people write it into source for a desktop OpenGL driver, and the driver's log back into the
// user's own file, line and names.
#pragma once

#include "glsl/glsl.h"

enum { GLSL_MAX_VERSIONS = 6 };

// The versions worth trying for a program, best first. `stages` is indexed by GlslStage, with NULL for absent
// ones. `highest` is the driver's desktop version, such as 450.
int glsl_versions(GlslSource *const stages[GLSL_STAGES], int highest,
                  GlslVersion versions[GLSL_MAX_VERSIONS]);

enum {
  // Expands macros so as to rewrite inside them, clamps indices and supplies missing returns. Without it, the
  // driver's log is closer to the user's text.
  GLSL_AS_BROWSERS = 1,
  GLSL_HIDE_ZERO_DIVISORS = 2, // for llvmpipe, which loses the infinity of a division by a constant zero
};

// Luster's own code, added to any shader. It goes ahead of the user's text, keeps to what GLSL 3.30 and GLSL
// ES 3.00 share, and gives all that it declares the reserved prefix. Any member may be NULL.
typedef struct {
  const char *vertex, *fragment;
  // A function in `vertex` that runs first. It sets a vec4, such as luster_a_position, for each of the
  // attributes in `computed`, which spaces part. The geometry's own is then GLSL_OWN "a_position".
  const char *generator, *computed;
  const char *filter;   // a function in `fragment`, from the first output to its replacement
  const char *supplied; // more such vec4s that the generator sets, from which varyings are given their values
  const char *standard_fragment; // an embedded file to take the place of the built-in fragment shader
  unsigned features;             // bits of the constant luster_features, which a fragment shader may use
} GlslInjection;

// Whether the fragment stage reads something that only a material's injection can give it.
bool glsl_reads_surface(const GlslSource *vertex, const GlslSource *fragment);

bool glsl_computes(const GlslInjection *injection, const char *attribute);

#define GLSL_OWN GLSL_RESERVED_PREFIX "user_"
enum { GLSL_MAX_INJECTIONS = 5 };
// They apply in order. All zeros is none.
typedef struct {
  const GlslInjection *each[GLSL_MAX_INJECTIONS];
} GlslInjections;

// Rewrites the stages of one program together, so that they agree. The caller frees each text; that of an
// absent stage is NULL. A fragment shader that uses v_uv, v_color, v_normal, v_position or a built-in
// `u_` uniform without declaring it gets the declaration.
void glsl_emit(GlslSource *const stages[GLSL_STAGES], GlslVersion version, unsigned guards,
               GlslInjections injections, char *texts[GLSL_STAGES]);

// The stage whose outputs this one reads. That of the vertex stage is itself.
GlslStage glsl_stage_before(GlslSource *const stages[GLSL_STAGES], GlslStage stage);
// As a message calls it, such as "tessellation control".
const char *glsl_stage_name(GlslStage stage);
// Fails if a stage reads an input that the one before does not write, or has with another type.
bool glsl_check_inputs(GlslSource *const stages[GLSL_STAGES], Error *error);
// Whether main() comes to write the output.
bool glsl_writes(GlslSource *source, GlslStage stage, const char *output);
// A bit for each element of gl_ClipDistance that the stage gives.
unsigned glsl_clip_distances(const GlslSource *source);

// The user's own name for a uniform or attribute that the driver reports. The caller frees it.
char *glsl_user_name(const char *driver_name);

// Fills `error` from a driver's log for this source's last emitted text.
void glsl_explain(const GlslSource *source, const char *log, Error *error);
