// Turning an equirectangular panorama into the faces of a cube map.
#pragma once

#include "formats/image/image.h"

// In OpenGL's order: +x, -x, +y, -y, +z, -z.
enum { CUBE_FACES = 6 };

// Writes each face in turn, top row first, at the panorama's depth. The panorama's middle is towards -z, with
// +x to its right and +y above.
void panorama_to_faces(const Image *panorama, int side, void *faces);
