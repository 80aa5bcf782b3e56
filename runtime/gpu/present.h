// Putting the finished picture in the window.
#pragma once

#include "gpu/texture.h"

// Covers the window with the texture.
void present_picture(Texture *texture, int width, int height);
