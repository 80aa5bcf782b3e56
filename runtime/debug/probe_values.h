// Reads the values of one fragment: captures its inputs from the real draw, and replays it for each value.
#pragma once

#include "debug/probe_shader.h"
#include "render/observer.h"

// A draw at the probed pixel, with all that it needs still bound.
typedef struct {
  const IssuedDraw *draw;
  ProbeShader *shader;
  Pipeline pipeline; // reaches that pixel alone
  Texture *canvas;   // of floats, and as large as the draw's own
  Texture **grid;    // for the replay, which makes it
  bool copies_tests; // the canvas starts with the real depth and stencil
  bool ignores_discard;
} ProbedDraw;

// Issues it into the canvas with a program that is current. False if it leaves the pixel untouched.
bool probe_read_pixel(const ProbedDraw *probed, const Compiled *program, float pixel[4]);
// Whether it reaches the pixel under the shader that captures its inputs, which obeys `ignores_discard`.
bool probe_reaches_pixel(const ProbedDraw *probed);
// Fills in the touch's lines, which name their watches so far. Returns why it cannot, as static text, or
// NULL.
const char *probe_read_values(const ProbedDraw *probed, Touch *touch);
