// Light from an image: filtering a cube map for every roughness. A cube map of NULL stands for the studio.
#pragma once

#include "render/state.h"

// The cache owns both, and both are NULL, after a warning, if they cannot be made.
Texture *environment_filtered(Texture *cubemap);
Texture *environment_reflectances(void);
// Covers the far plane. The matrix takes x, y and 1 in clip space to a direction.
void environment_draw(const Pass *pass, Texture *cubemap, float intensity, const float rays[9]);
