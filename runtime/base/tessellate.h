// Fills any contours with triangles, holes and crossings included, through GLU's tessellator.
#pragma once

#include "base/curves.h"
#include "base/error.h"

#include <stdint.h>

enum { TESSELLATE_MAX_POINTS = 1 << 20, TESSELLATE_MAX_CROSSINGS = 250000 };

typedef enum { FILL_NONZERO, FILL_EVENODD } FillRule;

// Contours as they are seen along an axis. Each is closed, whatever it says.
typedef struct {
  const float *points; // x, y and z
  const Contour *contours;
  size_t contour_count;
  size_t axis;
} Outlines;

// All zeros is an empty one; its holder frees both arrays.
typedef struct {
  ARRAY(float) points; // x, y and z
  ARRAY(uint32_t) indices;
} Triangles;

// Replaces what `triangles` held. They turn anticlockwise about the axis.
bool tessellate(const Outlines *outlines, FillRule rule, Triangles *triangles, Error *error);

typedef struct {
  size_t count; // it stops at the number wanted
  bool ran_out; // of tries, so there may be more
} Crossings;

// Counts the pairs of edges that cross or touch, other than neighbours, by trying so many pairs at most.
Crossings tessellate_count_crossings(const Outlines *outlines, size_t wanted, size_t tries);
