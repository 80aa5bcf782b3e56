// The uniforms that Luster fills in when a shader declares them.
#pragma once

#include "draw/state.h"
#include "gpu/program.h"

typedef struct {
  double time, delta;
  int frame;
  double mouse[2]; // 0 to 1 across the screen, from the bottom left
} FrameInfo;

extern FrameInfo frame_info;

// What one draw's built-in uniforms come from.
typedef struct {
  const Pass *pass;
  const Matrix *model;
  const float *color;
  Texture *texture;
  bool texture_premultiplied, premultiply_output;
} DrawInputs;

typedef struct {
  const char *name;
  void (*read)(const DrawInputs *draw, float value[16]); // NULL for u_texture
  int matrix_size;                                       // 0 unless it is a matrix
  bool per_draw;                                         // batching would change it
} Builtin;

// NULL for any other name.
const Builtin *builtin_find(const char *name);
// The value, padded or cut to the type that the shader declared.
void builtin_read(const Builtin *builtin, const DrawInputs *draw, const ValueType *type, float value[16]);
