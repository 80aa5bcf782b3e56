// Gives a picture another size, on the GPU. The holder of a resampler calls resampler_close.
#pragma once

#include "render/shader.h"

// All zeros is a new one.
typedef struct {
  Shader *shader;
  Texture *result;
} Resampler;

// Both return a canvas that is good until the next call: the picture itself, if it has that size.
// Each pixel is the average of the area that it covers. A picture of another shape is centred, over zeros.
Texture *resampler_fit(Resampler *resampler, Texture *picture, int width, int height, Error *error);
// Keeps the top left.
Texture *resampler_crop(Resampler *resampler, Texture *picture, int width, int height, Error *error);
void resampler_close(Resampler *resampler);
