// Four floats that the processor works on at once.
#pragma once

#include <string.h>

typedef float Float4 __attribute__((vector_size(16)));

// Neither needs any alignment.
static inline Float4 float4_load(const float *floats) {
  Float4 value;
  memcpy(&value, floats, sizeof value);
  return value;
}

static inline void float4_store(float *floats, Float4 value) { memcpy(floats, &value, sizeof value); }
