// The error display.
#pragma once

#include "gpu/texture.h"

// Draws the first standing fault over a copy of the last good picture. The screen owns the result.
Texture *overlay_draw(void);
