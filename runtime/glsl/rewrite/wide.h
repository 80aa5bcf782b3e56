// Rewrites a program so that it draws wide points and lines by itself.
#pragma once

#include "glsl/rewrite/listing.h"

// A vec3, whose meaning each widening gives.
#define GLSL_WIDE_UNIFORM GLSL_RESERVED_PREFIX "wide"

typedef enum {
  // A geometry shader makes quads. The uniform is the viewport's size and the quads' width, in pixels.
  WIDEN_POINTS,
  WIDEN_LINES,
  WIDEN_WIRE,
  // The uniform scales x and y to suit a larger viewport, and its z is the largest gl_PointSize.
  WIDEN_VIEWPORT,
  WIDENING_COUNT,
} GlslWidening;

// The holder frees them. `geometry` may be NULL.
typedef struct {
  char *vertex, *geometry, *fragment;
} GlslWideStages;

GlslWideStages glsl_wide_stages(const GlslListing *vertex, const GlslListing *fragment,
                                GlslWidening widening);

// The location of the attribute that the driver knows by this name, or -1.
typedef int (*GlslLocator)(const void *context, const char *name);

// Makes the same quads with no geometry stage, for pull_draw.
GlslWideStages glsl_pulling_stages(const GlslListing *vertex, const GlslListing *fragment,
                                   GlslWidening widening, GlslLocator locate, const void *context);
