// Light from an image: filtering a cube map for every roughness, and showing it as the sky.
#pragma once

#include "gpu/texture.h"

// The cache owns both, and both are NULL, after a warning, if they cannot be made. NULL stands for the
// studio.
Texture *environment_filtered(Texture *cubemap);
Texture *environment_reflectances(void);

// Draws the state's environment behind everything: at once under a perspective, and also before the next mesh
// if the camera has been changed by then.
void environment_show_sky(void);
void environment_before_mesh(void);
