// Repeatable random numbers in [0, 1). hashMN gives M numbers from N. They use the bits of their argument, so
// they are the same on every driver and as good far from the origin as near it.
#pragma once

// One step of the PCG generator with its RXS-M-XS output.
uint hash_uint(uint seed) {
  uint state = seed * 747796405u + 2891336453u;
  uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
  return (word >> 22u) ^ word;
}

// -0.0 and 0.0 differ in their bits.
uint luster_bits(float value) { return value == 0.0 ? 0u : floatBitsToUint(value); }
uint luster_seed(float at) { return hash_uint(luster_bits(at)); }
uint luster_seed(vec2 at) { return hash_uint(luster_bits(at[0]) + luster_seed(at[1])); }
uint luster_seed(vec3 at) { return hash_uint(luster_bits(at[0]) + luster_seed(vec2(at[1], at[2]))); }

float luster_unit(uint seed) { return float(seed >> 8u) / 16777216.0; }
vec2 luster_unit2(uint seed) { return vec2(luster_unit(seed), luster_unit(hash_uint(seed))); }
vec3 luster_unit3(uint seed) { return vec3(luster_unit(seed), luster_unit2(hash_uint(seed))); }

float hash11(float at) { return luster_unit(luster_seed(at)); }
float hash12(vec2 at) { return luster_unit(luster_seed(at)); }
float hash13(vec3 at) { return luster_unit(luster_seed(at)); }
vec2 hash21(float at) { return luster_unit2(luster_seed(at)); }
vec2 hash22(vec2 at) { return luster_unit2(luster_seed(at)); }
vec2 hash23(vec3 at) { return luster_unit2(luster_seed(at)); }
vec3 hash31(float at) { return luster_unit3(luster_seed(at)); }
vec3 hash32(vec2 at) { return luster_unit3(luster_seed(at)); }
vec3 hash33(vec3 at) { return luster_unit3(luster_seed(at)); }
