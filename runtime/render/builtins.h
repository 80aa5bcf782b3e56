// The uniforms that Luster fills in when a shader declares them.
#pragma once

#include "dialects/effect_spec.h"
#include "gpu/program.h"
#include "render/frame.h"
#include "render/state.h"

// The pass of an effect that is being run; all zeros outside one.
typedef struct {
  const Texture *output;
  int frame;
  bool is_aside;      // it draws an earlier frame again, into targets that nothing shows
  bool follows_scene; // an earlier pass drew it, with these two
  Matrix view, projection;
} PassInfo;

extern PassInfo pass_info;

// What one draw's built-in uniforms come from.
typedef struct {
  const Pass *pass;
  const Matrix *model;
  const float *color;
  Texture *texture;
  Sampling sampling;
  bool texture_premultiplied, premultiply_output;
  bool texture_weighted; // it stands for a straight one, and is premultiplied only to be filtered
  bool cuts_out;         // clear fragments are discarded
} DrawInputs;

typedef struct {
  const char *name;                                      // NULL for one that a dialect names
  void (*read)(const DrawInputs *draw, float value[16]); // NULL for u_texture
  int matrix_size;                                       // 0 unless it is a matrix
  bool per_draw;                                         // batching would change it
} Builtin;

// Among a dialect's names, which may be NULL, and then Luster's. NULL for any other.
const Builtin *builtin_find(const char *name, const HostUniform *dialect);
// The value, padded or cut to the type that the shader declared.
void builtin_read(const Builtin *builtin, const DrawInputs *draw, const ValueType *type, float value[16]);
// Whether it tells which frame this is. Accepts NULL.
bool builtin_counts_frames(const Builtin *builtin);
