// The built-in solids, centred on the origin with y up.
#pragma once

#include "base/error.h"

enum { SOLID_MAX_DETAIL = 512 };

typedef enum { SOLID_CUBE, SOLID_SPHERE, SOLID_PLANE, SOLID_CYLINDER, SOLID_CONE, SOLID_TORUS } Solid;

// The two sizes are a cube's side twice, a sphere's radius twice, a plane's width and depth, a cylinder's or
// cone's radius and height, or the radii of a torus's ring and tube.
// `detail` is the number of sides round it, or of cells along a flat face; 0 suits it to its size on screen.
bool draw_solid(Solid solid, float first_size, float second_size, int detail, Error *error);
