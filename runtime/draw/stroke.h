// Lines of the current width and style, measured on screen whatever the transform.
#pragma once

#include "base/curves.h"

// `points` holds x, y and z for each point.
void draw_stroke(const float *points, size_t count, bool closed);
// All its contours are one shape, which covers no pixel twice.
void draw_strokes(const Polylines *lines);
