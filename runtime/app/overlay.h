// The error display.
#pragma once

#include "gpu/texture.h"

// How far down the inspector may reach and leave the error in view, in logical units.
float overlay_free_height(void);
// Returns `picture`, or a copy that the screen owns with the first standing fault drawn over it.
Texture *overlay_draw(Texture *picture);
