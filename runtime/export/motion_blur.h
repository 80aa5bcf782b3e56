// Averages moments of a frame. Each but the frame's own is drawn aside and taken back, so the sketch runs
// just as it would with no blur. Whoever has one calls motion_blur_close.
#pragma once

#include "render/shader.h"

// All zeros is a new one.
typedef struct {
  Shader *shader;
  Texture *sum, *result;
  int moments; // in the sum
  bool has_additive_color;
  bool has_failed; // the sketch has raised an error in a moment, which has been printed
} MotionBlur;

// These come before and after the frame's own step. Without --motion-blur they do nothing.
bool motion_blur_gather(MotionBlur *blur, Error *error);
// The result is good until the next call, or NULL on failure.
Texture *motion_blur_finish(MotionBlur *blur, Texture *picture, Error *error);
void motion_blur_close(MotionBlur *blur);
