// Splits a simple polygon, concave or not, into triangles.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { TRIANGULATE_MAX_POINTS = 100000 };

// `points` holds x and y for `count` corners, at least 3. Writes exactly 3 * (count - 2) indices, wound as
// the polygon is. Always ends, whatever the points; a polygon that crosses itself is covered roughly.
void triangulate(const float *points, size_t count, uint32_t *indices);
