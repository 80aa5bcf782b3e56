// Copies a texture with its colour multiplied by its alpha.
#pragma once

#include "gpu/texture.h"

// Fills `area` of a canvas of the same size. It changes the bound program, target and first texture.
void premultiply_into(Texture *canvas, Texture *straight, Rect area);
