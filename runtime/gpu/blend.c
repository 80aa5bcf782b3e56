#include "gpu/blend.h"

const char *const BLEND_NAMES[] = {"alpha",  "add",           "subtract", "multiply",
                                   "screen", "premultiplied", "none",     NULL};

#define COVERS_ALPHA .src_alpha = FACTOR_ONE, .dst_alpha = FACTOR_ONE_MINUS_SRC_ALPHA
// Light hides nothing behind it, so a canvas of it composites as the same draws would have.
#define KEEPS_ALPHA .src_alpha = FACTOR_ZERO, .dst_alpha = FACTOR_ONE

static const Blend MODES[] = {
    [BLEND_ALPHA] = {.src = FACTOR_SRC_ALPHA, .dst = FACTOR_ONE_MINUS_SRC_ALPHA, COVERS_ALPHA},
    [BLEND_ADD] = {.src = FACTOR_SRC_ALPHA, .dst = FACTOR_ONE, KEEPS_ALPHA},
    [BLEND_SUBTRACT] = {.src = FACTOR_SRC_ALPHA,
                        .dst = FACTOR_ONE,
                        KEEPS_ALPHA,
                        .equation = EQUATION_REVERSE_SUBTRACT},
    [BLEND_MULTIPLY] = {.src = FACTOR_DST_COLOR, .dst = FACTOR_ONE_MINUS_SRC_ALPHA, KEEPS_ALPHA},
    [BLEND_SCREEN] = {.src = FACTOR_ONE, .dst = FACTOR_ONE_MINUS_SRC_COLOR, COVERS_ALPHA},
    [BLEND_PREMULTIPLIED] = {.src = FACTOR_ONE, .dst = FACTOR_ONE_MINUS_SRC_ALPHA, COVERS_ALPHA},
    [BLEND_COVER] = {.src = FACTOR_ONE, .src_alpha = FACTOR_ONE},
    [BLEND_STORED] = {.src = FACTOR_ONE, .src_alpha = FACTOR_ONE},
    [BLEND_KEEP_ALPHA] = {.src = FACTOR_ONE, KEEPS_ALPHA},
    [BLEND_NONE] = {.src = FACTOR_ONE, .src_alpha = FACTOR_ONE},
};

Blend blend_factors(BlendMode mode) { return MODES[mode]; }

void blend_take_premultiplied(BlendMode mode, Blend *blend) {
  if (mode != BLEND_CUSTOM && blend->src == FACTOR_SRC_ALPHA) blend->src = FACTOR_ONE;
}

bool blend_needs_premultiplying(BlendMode mode) {
  return mode == BLEND_MULTIPLY || mode == BLEND_SCREEN || mode == BLEND_COVER;
}

bool blend_weighs_by_alpha(BlendMode mode, const Blend *blend) {
  return blend_needs_premultiplying(mode) ||
         (blend->src == FACTOR_SRC_ALPHA && blend->equation < EQUATION_MIN &&
          blend->dst != FACTOR_SRC_COLOR && blend->dst != FACTOR_ONE_MINUS_SRC_COLOR);
}

bool blend_replaces(BlendMode mode) {
  return mode == BLEND_NONE || mode == BLEND_COVER || mode == BLEND_STORED;
}
