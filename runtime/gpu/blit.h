// Covers a rectangle with a fixed fragment shader that reads one texture: a copy that a blit cannot make.
#pragma once

#include "gpu/program.h"

typedef struct {
  Program *program;
  bool was_compiled;
} Blit;

// Binds the program and the texture. False, after a warning, if the driver refuses the shader.
// `fragment` is GLSL 3.30 with no #version, the same at every call. It may read `in vec2 uv`.
bool blit_begin(Blit *blit, const char *fragment, Texture *texture);
// The same, but it binds no texture.
bool blit_use(Blit *blit, const char *fragment);
// Replaces the pixels of the bound target.
void blit_draw(Rect area, bool srgb);
