#include "gpu/pipeline.h"

#include "base/root.h"
#include "gpu/device.h"

#include <glad/gl.h>
#include <math.h>
#include <string.h>

// clang-format off
const char *const FACTOR_NAMES[] = {
  "zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color",
  "src_alpha", "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha",
  "constant_color", "one_minus_constant_color", "constant_alpha", "one_minus_constant_alpha",
  "src_alpha_saturate", NULL};
static const GLenum FACTORS[] = {
  GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
  GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA,
  GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR, GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA,
  GL_SRC_ALPHA_SATURATE};

const char *const EQUATION_NAMES[] = {"add", "subtract", "reverse_subtract", "min", "max", NULL};
static const GLenum EQUATIONS[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};

// These two run in the order of OpenGL's constants, from GL_CLEAR and GL_NEVER.
const char *const LOGIC_NAMES[] = {
  "clear", "and", "and_reverse", "copy", "and_inverted", "noop", "xor", "or",
  "nor", "equiv", "invert", "or_reverse", "copy_inverted", "or_inverted", "nand", "set", NULL};
const char *const DEPTH_NAMES[] = {
  "off", "never", "less", "equal", "lequal", "greater", "notequal", "gequal", "always", NULL};

const char *const CULL_NAMES[] = {"off", "back", "front", NULL};

const char *const STENCIL_NAMES[] = {
  "keep", "zero", "replace", "invert", "incr", "decr", "incr_wrap", "decr_wrap", "increment", "decrement", NULL};
static const GLenum STENCIL_OPERATIONS[] = {
  GL_KEEP, GL_ZERO, GL_REPLACE, GL_INVERT, GL_INCR, GL_DECR, GL_INCR_WRAP, GL_DECR_WRAP, GL_INCR, GL_DECR};
// clang-format on

enum { CLIP_DISTANCES = 8 }; // every driver has these

static struct {
  Pipeline pipeline;
  bool is_known;
} applied;

#define DIFFERS(field)                                                                                       \
  (!applied.is_known || !same_bytes(&applied.pipeline.field, &next->field, sizeof applied.pipeline.field))

// Bytes, not values: a NaN must equal itself here.
static bool same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

static void enable(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

static bool takes(const Blend *blend, BlendFactor factor) {
  return blend->src == factor || blend->src == factor + 1 || blend->dst == factor || blend->dst == factor + 1;
}

bool blend_is_supported(const Blend *blend, Error *error) {
  if (blend->logic) return gpu_require(FEATURE_LOGIC, error);
  return !takes(blend, FACTOR_CONSTANT_COLOR) || !takes(blend, FACTOR_CONSTANT_ALPHA) ||
         gpu_require(FEATURE_MIXED_CONSTANTS, error);
}

static void apply_blend(const Blend *blend) {
  bool replaces = blend->src == FACTOR_ONE && blend->src_alpha == FACTOR_ONE && blend->dst == FACTOR_ZERO &&
                  blend->dst_alpha == FACTOR_ZERO && blend->equation == EQUATION_ADD &&
                  blend->equation_alpha == EQUATION_ADD;
  enable(GL_BLEND, !replaces && !blend->logic);
  glBlendFuncSeparate(FACTORS[blend->src], FACTORS[blend->dst], FACTORS[blend->src_alpha],
                      FACTORS[blend->dst_alpha]);
  glBlendEquationSeparate(EQUATIONS[blend->equation], EQUATIONS[blend->equation_alpha]);
  glBlendColor(blend->constant[0], blend->constant[1], blend->constant[2], blend->constant[3]);
}

static void apply_stencil_face(GLenum side, const StencilFace *face) {
  glStencilOpSeparate(side, STENCIL_OPERATIONS[face->fail], STENCIL_OPERATIONS[face->depth_fail],
                      STENCIL_OPERATIONS[face->pass]);
}

static void apply_stencil(const Stencil *stencil) {
  enable(GL_STENCIL_TEST, stencil->test != DEPTH_OFF);
  glStencilMask(~(GLuint)stencil->kept_bits);
  if (stencil->test == DEPTH_OFF) return;
  glStencilFunc(GL_NEVER + stencil->test - DEPTH_NEVER, stencil->value, (GLuint)stencil->mask);
  apply_stencil_face(GL_FRONT, &stencil->front);
  apply_stencil_face(GL_BACK, &stencil->back);
}

static bool offsets_depth(const Pipeline *next) {
  return next->depth_offset[0] != 0 || next->depth_offset[1] != 0;
}

static void apply_geometry(const Pipeline *next) {
  if (DIFFERS(depth_offset)) {
    enable(GL_POLYGON_OFFSET_FILL, offsets_depth(next));
    glPolygonOffset(next->depth_offset[0], next->depth_offset[1]);
  }
  if (DIFFERS(cull)) {
    enable(GL_CULL_FACE, next->cull != CULL_OFF);
    glCullFace(next->cull == CULL_FRONT ? GL_FRONT : GL_BACK);
  }
  if (DIFFERS(viewport))
    glViewport(next->viewport.x, next->viewport.y, next->viewport.width, next->viewport.height);
}

// WebGL has none of these switches.
static void apply_desktop_state(const Pipeline *next) {
  if (DIFFERS(blend.logic)) enable(GL_COLOR_LOGIC_OP, next->blend.logic);
  if (DIFFERS(blend.logic) && next->blend.logic) glLogicOp(GL_CLEAR + (GLenum)next->blend.logic - 1);
  if (DIFFERS(depth_offset)) enable(GL_POLYGON_OFFSET_LINE, offsets_depth(next));
  for (unsigned i = DIFFERS(clip_distances) ? CLIP_DISTANCES : 0; i-- > 0;)
    enable(GL_CLIP_DISTANCE0 + i, next->clip_distances >> i & 1);
  if (DIFFERS(srgb)) enable(GL_FRAMEBUFFER_SRGB, next->srgb);
  if (DIFFERS(line_width)) glLineWidth(fminf(fmaxf(next->line_width, 1), gpu_limits()->max_line_width));
  if (DIFFERS(point_size)) {
    enable(GL_PROGRAM_POINT_SIZE, next->point_size == 0);
    glPointSize(fmaxf(next->point_size, 1));
  }
  if (DIFFERS(ignores_samples)) enable(GL_MULTISAMPLE, !next->ignores_samples);
  if (DIFFERS(wire)) glPolygonMode(GL_FRONT_AND_BACK, next->wire ? GL_LINE : GL_FILL);
}

void pipeline_apply(const Pipeline *next) {
  if (applied.is_known && same_bytes(&applied.pipeline, next, sizeof applied.pipeline)) return;
  if (DIFFERS(blend)) apply_blend(&next->blend);
  if (DIFFERS(stencil)) apply_stencil(&next->stencil);
  unsigned kept = next->kept_channels;
  if (DIFFERS(kept_channels)) glColorMask(!(kept & 1), !(kept & 2), !(kept & 4), !(kept & CHANNEL_ALPHA));
  if (DIFFERS(depth_test)) {
    enable(GL_DEPTH_TEST, next->depth_test != DEPTH_OFF);
    if (next->depth_test != DEPTH_OFF) glDepthFunc(GL_NEVER + next->depth_test - DEPTH_NEVER);
  }
  if (DIFFERS(depth_write)) glDepthMask(next->depth_write);
  if (DIFFERS(has_scissor)) enable(GL_SCISSOR_TEST, next->has_scissor);
  if (DIFFERS(scissor))
    glScissor(next->scissor.x, next->scissor.y, next->scissor.width, next->scissor.height);
  apply_geometry(next);
  if (!gpu_limits()->is_webgl) apply_desktop_state(next);
  applied.pipeline = *next;
  applied.is_known = true;
}

float pipeline_point_size(void) { return applied.pipeline.point_size; }

void pipeline_prepare_transfer(const Rect *scissor, bool srgb, unsigned kept_channels) {
  Pipeline next = applied.pipeline;
  next.depth_write = true;
  next.stencil = (Stencil){0};
  next.kept_channels = kept_channels;
  next.srgb = srgb;
  next.ignores_samples = false;
  next.has_scissor = scissor != NULL;
  if (scissor) next.scissor = *scissor;
  pipeline_apply(&next);
}

static Rect overlap(Rect a, Rect b) {
  int left = a.x > b.x ? a.x : b.x, right = a.x + a.width < b.x + b.width ? a.x + a.width : b.x + b.width;
  int bottom = a.y > b.y ? a.y : b.y, top = a.y + a.height < b.y + b.height ? a.y + a.height : b.y + b.height;
  return (Rect){left, bottom, right > left ? right - left : 0, top > bottom ? top - bottom : 0};
}

void pipeline_add_guard_band(Pipeline *pipeline, float point_size, float scale[2]) {
  Rect inner = pipeline->viewport;
  int margin = (int)(point_size / 2) + 1;
  Rect outer = {inner.x - margin, inner.y - margin, inner.width + 2 * margin, inner.height + 2 * margin};
  scale[0] = scale[1] = 1;
  if (outer.width > gpu_limits()->max_texture_size || outer.height > gpu_limits()->max_texture_size) return;
  pipeline->scissor = pipeline->has_scissor ? overlap(pipeline->scissor, inner) : inner;
  pipeline->has_scissor = true;
  pipeline->viewport = outer;
  scale[0] = (float)inner.width / (float)outer.width;
  scale[1] = (float)inner.height / (float)outer.height;
}

ROOT_STATE(applied, LIFETIME_CONTEXT, NULL)
