// The helpers of Lua's `math`, `gfx` and vectors, with the same values. Angles and hues are radians.
#pragma once

float remap(float at, float from, float to, float low, float high) { return mix(low, high, (at - from) / (to - from)); }
vec2 remap(vec2 at, vec2 from, vec2 to, vec2 low, vec2 high) { return mix(low, high, (at - from) / (to - from)); }
vec3 remap(vec3 at, vec3 from, vec3 to, vec3 low, vec3 high) { return mix(low, high, (at - from) / (to - from)); }
vec4 remap(vec4 at, vec4 from, vec4 to, vec4 low, vec4 high) { return mix(low, high, (at - from) / (to - from)); }

vec2 limit(vec2 vector, float most) { return length(vector) > most ? normalize(vector) * most : vector; }
vec3 limit(vec3 vector, float most) { return length(vector) > most ? normalize(vector) * most : vector; }
vec4 limit(vec4 vector, float most) { return length(vector) > most ? normalize(vector) * most : vector; }

float angle(vec2 vector) { return vector == vec2(0.0) ? 0.0 : atan(vector.y, vector.x); }
vec2 rotate(vec2 vector, float turn) { return mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * vector; }

vec3 luster_pure_color(float hue) {
  vec3 sector = mod(vec3(5, 3, 1) + hue / radians(60.0), 6.0);
  return 1.0 - clamp(min(sector, 4.0 - sector), 0.0, 1.0);
}

vec3 hsv(float hue, float saturation, float value) { return value * mix(vec3(1.0), luster_pure_color(hue), saturation); }

vec3 hsl(float hue, float saturation, float lightness) {
  return lightness + saturation * (1.0 - abs(2.0 * lightness - 1.0)) * (luster_pure_color(hue) - 0.5);
}

// The matrices are those of Bjorn Ottosson's definition of Oklab, a row to a line.
vec3 oklch(float lightness, float chroma, float hue) {
  vec3 roots = vec3(lightness, chroma * cos(hue), chroma * sin(hue)) * mat3(1.0, 0.3963377774, 0.2158037573,
                                                                            1.0, -0.1055613458, -0.0638541728,
                                                                            1.0, -0.0894841775, -1.2914855480);
  vec3 light = clamp((roots * roots * roots) * mat3(4.0767416621, -3.3077115913, 0.2309699292,
                                                    -1.2684380046, 2.6097574011, -0.3413193965,
                                                    -0.0041960863, -0.7034186147, 1.7076147010), 0.0, 1.0);
  return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

// math.noise hashes in 64 bits, which are held here as a low and a high word.
uint luster_high_product(uint first, uint second) {
  uvec4 parts = uvec2(first & 65535u, first >> 16u).xxyy * uvec2(second & 65535u, second >> 16u).xyxy;
  uint middle = parts.y + (parts.x >> 16u);
  return parts.w + (middle >> 16u) + (((middle & 65535u) + parts.z) >> 16u);
}

uvec2 luster_scramble_once(uvec2 bits) {
  bits ^= uvec2((bits.x >> 31u) | (bits.y << 1u), bits.y >> 31u);
  return uvec2(bits.x * 0x7F4A7C15u, luster_high_product(bits.x, 0x7F4A7C15u) + bits.x * 0x9E3779B9u + bits.y * 0x7F4A7C15u);
}

uvec2 luster_scramble(uvec2 bits, int cell) {
  uint low = bits.x + uint(cell);
  return luster_scramble_once(luster_scramble_once(uvec2(low, bits.y + uint(cell >> 31) + uint(low < bits.x))));
}

// From here on, a vec4 holds a gradient and then a value.
vec4 luster_noise_corner(uvec2 bits, vec3 offset, float beside) {
  uint edge = luster_high_product(bits.y, 12u);
  vec3 slope = vec3(1.0 - 2.0 * float(edge & 1u), 1.0 - float(edge & 2u), 0.0);
  slope = edge < 4u ? slope : edge < 8u ? slope.zxy : slope.yzx;
  return vec4(slope, dot(slope, offset) + (1.0 - 2.0 * float(bits.y & 1u)) * beside);
}

vec4 luster_noise_blend(vec4 first, vec4 second, float part, vec3 axis) {
  float weight = part * part * part * (part * (part * 6.0 - 15.0) + 10.0), steepness = 30.0 * part * part * (1.0 - part) * (1.0 - part);
  return mix(first, second, weight) + vec4(axis * steepness * (second.w - first.w), 0.0);
}

vec4 luster_noise_edge(uvec2 bits, ivec3 cell, vec3 offset, float beside) {
  return luster_noise_blend(luster_noise_corner(luster_scramble(bits, cell.z), offset, beside),
                            luster_noise_corner(luster_scramble(bits, cell.z + 1), offset - vec3(0, 0, 1), beside),
                            offset.z, vec3(0, 0, 1));
}

vec4 luster_noise_face(uvec2 bits, ivec3 cell, vec3 offset, float beside) {
  return luster_noise_blend(luster_noise_edge(luster_scramble(bits, cell.y), cell, offset, beside),
                            luster_noise_edge(luster_scramble(bits, cell.y + 1), cell, offset - vec3(0, 1, 0), beside),
                            offset.y, vec3(0, 1, 0));
}

vec4 luster_noise_layer(vec3 at, int layer, float beside) {
  at += vec3(0.37, 0.59, 0.23);
  ivec3 cell = ivec3(floor(at)) + 1;
  vec3 offset = at - floor(at);
  uvec2 bits = uvec2(1u, uint(layer));
  return 0.48 * luster_noise_blend(luster_noise_face(luster_scramble(bits, cell.x), cell, offset, beside),
                                   luster_noise_face(luster_scramble(bits, cell.x + 1), cell, offset - vec3(1, 0, 0), beside),
                                   offset.x, vec3(1, 0, 0));
}

float noise(vec3 at) { return 0.5 + luster_noise_layer(at, 0, 0.0).w; }
float noise(vec2 at) { return noise(vec3(at, 0.0)); }
float noise(float at) { return noise(vec3(at, 0.0, 0.0)); }

float noise(vec4 at) {
  int layer = int(floor(at.w));
  float part = at.w - floor(at.w);
  return clamp(0.5 + luster_noise_blend(luster_noise_layer(at.xyz, layer, 0.75 * part),
                                        luster_noise_layer(at.xyz, layer + 1, 0.75 * (part - 1.0)), part, vec3(0.0)).w, 0.0, 1.0);
}

// Flows that swirl and never gather, with a speed of about 1. This one runs along the contours of
// noise(vec3(at, time)).
vec2 curl_noise(vec2 at, float time) { return vec2(1.5, -1.5) * luster_noise_layer(vec3(at, time), 0, 0.0).yx; }

// The curl of the field whose components are noise(vec4(at, k)) for k from 0 to 2.
vec3 curl_noise(vec3 at) {
  vec3 curl = vec3(0.0);
  for (int k = 0; k < 3; k++) curl += cross(luster_noise_layer(at, k, 0.0).xyz, vec3(equal(ivec3(k), ivec3(0, 1, 2))));
  return curl;
}
