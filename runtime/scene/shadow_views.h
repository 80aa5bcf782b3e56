// Fits the cameras through which a light sees what casts its shadows.
#pragma once

#include "base/box.h"
#include "base/material.h"

typedef struct {
  Box3 bounds; // in the world
  float radius;
  bool is_convex, may_move, is_in_view; // the second is for a vertex shader that may put it anywhere
} CasterShape;

typedef struct {
  Matrix view, projection;
  int tiles;        // 6 for a light that shines all round, and 2 for a sun that has a closer view as well
  float blur;       // its radius in the world, or at a distance of 1 from a position
  float blur_share; // of a tile
  Float4 zoom;      // the closer view's scale and shift in clip space, and its blur's share; or zeros
} ShadowView;

// There must be at least one shape.
ShadowView shadow_view_fit(const PunctualLight *light, const CasterShape *shapes, size_t count);
void shadow_view_camera(const ShadowView *fitted, int tile, Matrix *view, Matrix *projection);
// Whether it is a ball or a box round the light, which is there to show it and not to hide it.
bool caster_marks_light(const CasterShape *shape, const PunctualLight *light);
