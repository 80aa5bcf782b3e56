#include "base/noise.h"

#include <stdint.h>

static const int64_t ONE = 1 << 28;

typedef struct {
  uint64_t cell;
  int64_t within, weight;
} Place;

static int64_t times(int64_t a, int64_t b) { return a * b / ONE; }

// 6t^5 - 15t^4 + 10t^3, whose slope and curvature are 0 at both ends.
static int64_t ease(int64_t t) { return times(times(times(t, t), t), times(t, 6 * t - 15 * ONE) + 10 * ONE); }

// Both steps in floating point are exact, so neither rounding nor fusing them can matter.
static inline Place locate(double coordinate, int64_t shift) {
  if (!(coordinate > -0x1p62 && coordinate < 0x1p62)) coordinate = 0;
  int64_t whole = (int64_t)coordinate;
  int64_t rest = (int64_t)((coordinate - (double)whole) * (double)ONE) + shift + ONE;
  return (Place){(uint64_t)(whole + rest / ONE), rest % ONE, ease(rest % ONE)};
}

static uint64_t scramble(uint64_t bits) {
  for (int round = 0; round < 2; round++) bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15U;
  return bits;
}

// A corner slopes towards the middle of one of a cube's twelve edges. A table has no branch to mispredict.
static int64_t slope(uint64_t hash, int64_t x, int64_t y, int64_t z) {
  static const int64_t EDGES[12][3] = {{1, 1, 0}, {-1, 1, 0}, {1, -1, 0}, {-1, -1, 0},
                                       {0, 1, 1}, {0, -1, 1}, {0, 1, -1}, {0, -1, -1},
                                       {1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}};
  const int64_t *edge = EDGES[(hash >> 32) * 12 >> 32];
  return edge[0] * x + edge[1] * y + edge[2] * z;
}

// One layer of the fourth axis, which lies `beside` away. Layer 0 is the noise of three dimensions.
static int64_t blend_layer(const Place places[3], uint64_t layer, int64_t beside) {
  // Corners that agree on the first axes share the start of their hash.
  uint64_t hashes[8] = {1 + (layer << 32)};
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; axis++) {
#pragma GCC unroll 4
    for (int i = 0; i < 1 << axis; i++) {
      hashes[i + (1 << axis)] = scramble(hashes[i] + places[axis].cell + 1);
      hashes[i] = scramble(hashes[i] + places[axis].cell);
    }
  }
  int64_t values[8];
#pragma GCC unroll 8
  for (int corner = 0; corner < 8; corner++) {
    int64_t x = places[0].within - (corner & 1) * ONE, y = places[1].within - (corner >> 1 & 1) * ONE,
            z = places[2].within - (corner >> 2) * ONE;
    values[corner] = slope(hashes[corner], x, y, z) + beside * (1 - 2 * (int64_t)(hashes[corner] >> 32 & 1));
  }
#pragma GCC unroll 3
  for (int axis = 2; axis >= 0; axis--)
    for (int i = 0; i < 1 << axis; i++)
      values[i] += times(values[i + (1 << axis)] - values[i], places[axis].weight);
  return values[0];
}

// shaders/include/luster/math.glsl gives the same values.
double noise_at(double x, double y, double z, double w) {
  // Gradient noise is flat at its lattice's corners, which are shifted off the whole numbers that people
  // pass.
  const Place places[] = {locate(x, ONE * 37 / 100), locate(y, ONE * 59 / 100), locate(z, ONE * 23 / 100)};
  Place fourth = locate(w, 0);
  int64_t value = blend_layer(places, fourth.cell - 1, fourth.within * 3 / 4);
  if (fourth.weight)
    value += times(blend_layer(places, fourth.cell, (fourth.within - ONE) * 3 / 4) - value, fourth.weight);
  // In three dimensions the blend stays within 1.04 of 0, and in four it almost never leaves that.
  int64_t level = ONE / 2 + value * 12 / 25;
  return level < 0 ? 0 : level > ONE ? 1 : (double)level / (double)ONE;
}
