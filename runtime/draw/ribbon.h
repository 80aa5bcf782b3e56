// A strip through some points, which faces the viewer.
#pragma once

#include "gpu/texture.h"

// Values to spread along it: one for each point, or else any number at even distances.
typedef struct {
  const float *values;
  size_t count;
} RibbonRamp;

typedef struct {
  const float *points; // x, y and z
  size_t count;
  RibbonRamp widths, colors; // in model units, and of four numbers each
  Texture *texture;          // or NULL; u runs along it
} Ribbon;

void draw_ribbon(const Ribbon *ribbon);
