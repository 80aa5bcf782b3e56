// Small filled ellipses, each cut from one quad. They cost far less than triangles, and need no samples.
#pragma once

#include <stdbool.h>

// False where triangles would look better, or must be used.
bool draw_disc(float x, float y, float radius_x, float radius_y);
