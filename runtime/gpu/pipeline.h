// OpenGL's fixed-function state as one value. Each enumeration indexes its NULL-ended list of names.
#pragma once

#include "gpu/texture.h"

typedef enum {
  FACTOR_ZERO,
  FACTOR_ONE,
  FACTOR_SRC_COLOR,
  FACTOR_ONE_MINUS_SRC_COLOR,
  FACTOR_DST_COLOR,
  FACTOR_ONE_MINUS_DST_COLOR,
  FACTOR_SRC_ALPHA,
  FACTOR_ONE_MINUS_SRC_ALPHA,
  FACTOR_DST_ALPHA,
  FACTOR_ONE_MINUS_DST_ALPHA,
  FACTOR_CONSTANT_COLOR,
  FACTOR_ONE_MINUS_CONSTANT_COLOR,
  FACTOR_CONSTANT_ALPHA,
  FACTOR_ONE_MINUS_CONSTANT_ALPHA,
  FACTOR_SRC_ALPHA_SATURATE,
} BlendFactor;

typedef enum {
  EQUATION_ADD,
  EQUATION_SUBTRACT,
  EQUATION_REVERSE_SUBTRACT,
  EQUATION_MIN,
  EQUATION_MAX
} BlendEquation;

typedef enum {
  DEPTH_OFF,
  DEPTH_NEVER,
  DEPTH_LESS,
  DEPTH_EQUAL,
  DEPTH_LEQUAL,
  DEPTH_GREATER,
  DEPTH_NOTEQUAL,
  DEPTH_GEQUAL,
  DEPTH_ALWAYS,
} DepthTest;

typedef enum { CULL_OFF, CULL_BACK, CULL_FRONT } Cull;

typedef enum {
  STENCIL_KEEP,
  STENCIL_ZERO,
  STENCIL_REPLACE,
  STENCIL_INVERT,
  STENCIL_INCR,
  STENCIL_DECR,
  STENCIL_INCR_WRAP,
  STENCIL_DECR_WRAP,
  STENCIL_INCREMENT, // these two are other spellings
  STENCIL_DECREMENT,
} StencilOperation;

extern const char *const FACTOR_NAMES[], *const EQUATION_NAMES[], *const LOGIC_NAMES[];
extern const char *const DEPTH_NAMES[], *const CULL_NAMES[], *const STENCIL_NAMES[];

// These have no padding, so that their bytes can be compared and hashed.
typedef struct {
  BlendFactor src, dst, src_alpha, dst_alpha;
  BlendEquation equation, equation_alpha;
  float constant[4];
  int logic; // one more than its position in LOGIC_NAMES, or 0 to blend
} Blend;

typedef struct {
  StencilOperation pass, fail, depth_fail;
} StencilFace;

// All zeros is off.
typedef struct {
  DepthTest test;
  int value, mask;
  int kept_bits; // those that no draw writes
  StencilFace front, back;
} Stencil;

enum { CHANNEL_ALPHA = 8, ALL_CHANNELS = 15 };

typedef struct {
  Blend blend;
  Stencil stencil;
  unsigned kept_channels;  // a bit for each of red, green, blue and alpha that is not written
  unsigned clip_distances; // a bit for each that clips
  float depth_offset[2];   // the factor and the units of a polygon offset
  DepthTest depth_test;
  Cull cull;
  int ignores_samples; // a pixel's centre decides for all its samples
  Rect viewport, scissor;
  float line_width, point_size; // pixels; a point size of 0 leaves it to the vertex shader
  bool depth_write, has_scissor, wire, srgb;
} Pipeline;

bool blend_is_supported(const Blend *blend, Error *error);
// Sends the driver what differs from the last call.
void pipeline_apply(const Pipeline *pipeline);
// As it was last applied.
float pipeline_point_size(void);
// Sets only the state that clears, copies and reads obey. `scissor` may be NULL.
void pipeline_prepare_transfer(const Rect *scissor, bool srgb, unsigned kept_channels);
// Whether a draw needs the target's depth and stencil buffer.
static inline bool pipeline_tests_fragments(const Pipeline *pipeline) {
  return pipeline->depth_test != DEPTH_OFF || pipeline->stencil.test != DEPTH_OFF;
}
// Whether a fragment that passes changes the stencil.
static inline bool pipeline_writes_stencil(const Pipeline *pipeline) {
  return pipeline->stencil.front.pass != STENCIL_KEEP || pipeline->stencil.back.pass != STENCIL_KEEP;
}
// Grows the viewport by half a point on each side, and scissors it back. Clip space must then be multiplied
// by `scale` to give the same picture.
void pipeline_add_guard_band(Pipeline *pipeline, float point_size, float scale[2]);
