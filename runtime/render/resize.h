// Carrying a picture over to a canvas of another size, with nothing cropped for good.
#pragma once

#include "gpu/texture.h"

typedef enum { CORNER_TOP_LEFT, CORNER_BOTTOM_LEFT } Corner;

// Copies the picture into that corner of `fresh`, which also gets what does not fit as its `uncropped`.
void resize_carry_over(Texture *old, Texture *fresh, Corner corner);
