// Paints the probe's view of one value, with its range fitted.
#pragma once

#include "gpu/texture.h"

// All zeros is an empty one. Its holder drops the texture.
typedef struct {
  Texture *texture;
  float least, most; // least > most where no pixel has a finite value
} ValuePicture;

// One number runs through a ramp of colours, and more become red, green and blue. With `trims`, the range
// leaves out the highest and the lowest hundredth.
void value_picture_paint(ValuePicture *picture, Texture *values, int numbers, bool trims);
// From 0 for the least to 1 for the most.
void value_picture_ramp(float share, float color[3]);
