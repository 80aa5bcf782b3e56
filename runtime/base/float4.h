// Four floats that the processor works on at once.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef float Float4 __attribute__((vector_size(16)));

// Neither needs any alignment.
static inline Float4 float4_load(const float *floats) {
  Float4 value;
  memcpy(&value, floats, sizeof value);
  return value;
}

static inline void float4_store(float *floats, Float4 value) { memcpy(floats, &value, sizeof value); }

// Many floats are tested for zero at once by their bits, with the sign shifted out.
static inline uint32_t float_bits(float number) {
  uint32_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

static inline bool matrix_is_affine(const float *m) {
  return (float_bits(m[3]) | float_bits(m[7]) | float_bits(m[11])) << 1 == 0 &&
         float_bits(m[15]) == float_bits(1);
}

// `matrix` has four columns of four.
static inline Float4 float4_transform(const float *matrix, Float4 v) {
  return float4_load(matrix) * v[0] + float4_load(matrix + 4) * v[1] + float4_load(matrix + 8) * v[2] +
         float4_load(matrix + 12) * v[3];
}

// These three take no notice of the last lane.
static inline float float4_dot(Float4 a, Float4 b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
static inline float float4_length(Float4 v) { return sqrtf(float4_dot(v, v)); }
static inline Float4 float4_cross(Float4 a, Float4 b) {
  return (Float4){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
