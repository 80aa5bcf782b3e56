// Lines of the current width, measured on screen whatever the transform, with mitred or bevelled joins.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// `points` holds x, y and z for each point.
void draw_stroke(const float *points, size_t count, bool closed);
