// Confining drawing to any shape. The shape is drawn into a mask, which then fades every fragment.
#pragma once

#include "gpu/texture.h"

typedef struct {
  Texture *mask;
  int depth; // of the state stack, outside the shape
} ClipShape;

// What is drawn between these two is the shape. It is itself clipped, so clips nest.
bool clip_begin(ClipShape *shape, Error *error);
bool clip_end(const ClipShape *shape, Error *error);
// Does inside the current clip what pixels_clear does, apart from the stencil.
bool clip_clear(const float color[4], Error *error);
