// Four floats that the processor works on at once.
#pragma once

#include <math.h>
#include <string.h>

typedef float Float4 __attribute__((vector_size(16)));

// Neither needs any alignment.
static inline Float4 float4_load(const float *floats) {
  Float4 value;
  memcpy(&value, floats, sizeof value);
  return value;
}

static inline void float4_store(float *floats, Float4 value) { memcpy(floats, &value, sizeof value); }

// These three take no notice of the last lane.
static inline float float4_dot(Float4 a, Float4 b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
static inline float float4_length(Float4 v) { return sqrtf(float4_dot(v, v)); }
static inline Float4 float4_cross(Float4 a, Float4 b) {
  return (Float4){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
