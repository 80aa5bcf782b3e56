// The copies that WebGL's blit refuses, done by a draw. It may come in the middle of setting up another draw,
// so it leaves the program, the attributes and the textures as they were.
#pragma once

#include "gpu/texture.h"

typedef enum {
  REDRAW_COLOR,
  REDRAW_GREY,  // depth, as colour
  REDRAW_DEPTH, // depth, as depth
  REDRAW_KINDS,
} RedrawKind;

// Copies a part of the texture to the same place in the framebuffer that is bound for drawing.
void redraw(RedrawKind kind, const Texture *texture, Rect area);
