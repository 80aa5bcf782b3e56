// Makes wide lines and points look the same on every driver. OpenGL lets a driver cap their widths, and drop
// a point whose centre is off screen. So lines and very large points become quads, and other points are drawn
// in a viewport with a guard band round it.
#pragma once

#include "gpu/command.h"
#include "render/compile.h"
#include "render/state.h"

// Issues a draw whose program, attributes and target are bound, and leaves that program in use.
void wide_draw(const DrawRange *range, const Compiled *compiled, const Pipeline *pipeline);

// Luster's own shaders need no second program for the guard band: call wide_scale_projection before the draw.
static inline bool wide_can_scale_projection(const Compiled *compiled) {
  return !compiled->own_vertex && !compiled->own_fragment;
}

void wide_scale_projection(Pass *pass, float point_size);
