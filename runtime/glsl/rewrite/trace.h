// Makes a shader report which of its statements first comes to NaN.
#pragma once

#include "glsl/rewrite/watch.h"

// A fragment shader whose red is the number of the first watch to see a NaN, whose green is 1 where the
// original's colour has one, whose blue is 1 where that is black, and whose alpha counts the watches passed.
// Its holder frees both members.
typedef struct {
  char *text;
  GlslWatches watches;
} GlslTrace;

// An array of ivec4. The watches whose numbers are in it replace a NaN with a number.
#define GLSL_HEALED_UNIFORM GLSL_RESERVED_PREFIX "healed"
enum { GLSL_MAX_HEALED = 8 };

// The listing must have a `colour`, and outlive the trace.
GlslTrace glsl_trace(const GlslListing *listing);
