// What the glslViewer and Sandbox adapters share. Their files declare what they use, as Luster's own do.
#pragma once

#include "dialects/dialect.h"

// What the vertex shader below reads; for the start of an adapter's list of host uniforms.
#define SHARED_HOST_UNIFORMS                                                                                 \
  {GLSL_RESERVED_PREFIX "model", HOST_MODEL}, { GLSL_RESERVED_PREFIX "surface_size", HOST_SURFACE_SIZE }

// Whether the text uses a name that only Luster supplies.
bool dialect_is_lusters(const char *text);
// Gives the pass a vertex shader that writes the varyings of all three, typed as its fragment shader has
// them.
bool dialect_add_shared_vertex(EffectPass *pass, const GlslOptions *options, Error *error);
