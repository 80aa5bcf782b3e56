// How things that face the viewer meet the screen, under the current matrices.
#pragma once

#include "base/float4.h"
#include "base/matrix.h"

typedef struct {
  Matrix mvp;
  float pixels_per_unit; // at w = 1; it follows the model matrix's scale, but not its rotation
  Float4 right, up;      // one unit across the screen and up it, in model space
  bool has_axes;         // false where the matrices flatten space
} Billboard;

Billboard billboard_now(void);
