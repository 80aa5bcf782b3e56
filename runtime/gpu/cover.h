// Covers a rectangle with a fixed fragment shader that reads one texture: a copy that a blit cannot make.
#pragma once

#include "gpu/program.h"

typedef struct {
  const char *fragment; // GLSL 3.30 with no #version. It may read `in vec2 uv`.
  Program *program;
  bool was_compiled;
} Cover;

// Binds the program and the texture. False, after a warning, if the driver refuses the shader.
bool cover_begin(Cover *cover, Texture *texture);
// Replaces the pixels of the bound target.
void cover_draw(Rect area, bool srgb);
void cover_close(Cover *cover);
