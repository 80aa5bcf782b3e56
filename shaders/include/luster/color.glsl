// Colour spaces, palettes and tone mapping.
#pragma once

vec3 srgb_to_linear(vec3 color) {
  vec3 curve = pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4));
  return mix(color / 12.92, curve, step(0.04045, color));
}

vec3 linear_to_srgb(vec3 color) {
  vec3 curve = 1.055 * pow(max(color, 0.0), vec3(1.0 / 2.4)) - 0.055;
  return mix(color * 12.92, curve, step(0.0031308, color));
}

// Of linear light with sRGB's primaries.
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec3 hex_color(int code) { return vec3(ivec3(code >> 16, code >> 8, code) & 255) / 255.0; }

// Hue is in turns.
vec3 hsv_to_rgb(vec3 hsv) {
  vec3 sector = mod(vec3(5, 3, 1) + hsv.x * 6.0, 6.0);
  return hsv.z * (1.0 - hsv.y * clamp(min(sector, 4.0 - sector), 0.0, 1.0));
}

vec3 rgb_to_hsv(vec3 color) {
  float value = max(color.x, max(color.y, color.z)), chroma = value - min(color.x, min(color.y, color.z));
  if (chroma <= 0.0) return vec3(0.0, 0.0, value);
  vec3 sectors = (color.yzx - color.zxy) / chroma + vec3(0, 2, 4);
  float sector = value == color.x ? sectors.x : value == color.y ? sectors.y : sectors.z;
  return vec3(fract(sector / 6.0), chroma / value, value);
}

// The matrices of Bjorn Ottosson's definition of Oklab, a row to a line.
const mat3 luster_rgb_to_cones = mat3(0.4122214708, 0.5363325363, 0.0514459929,
                                      0.2119034982, 0.6806995451, 0.1073969566,
                                      0.0883024619, 0.2817188376, 0.6299787005);
const mat3 luster_cones_to_lab = mat3(0.2104542553, 0.7936177850, -0.0040720468,
                                      1.9779984951, -2.4285922050, 0.4505937099,
                                      0.0259040371, 0.7827717662, -0.8086757660);

vec3 linear_to_oklab(vec3 color) {
  vec3 cones = color * luster_rgb_to_cones;
  return (sign(cones) * pow(abs(cones), vec3(1.0 / 3.0))) * luster_cones_to_lab;
}

vec3 oklab_to_linear(vec3 lab) {
  vec3 roots = lab * inverse(luster_cones_to_lab);
  return (roots * roots * roots) * inverse(luster_rgb_to_cones);
}

// Blends two sRGB colours in steps that look even.
vec3 mix_oklab(vec3 first, vec3 second, float part) {
  vec3 lab = mix(linear_to_oklab(srgb_to_linear(first)), linear_to_oklab(srgb_to_linear(second)), part);
  return linear_to_srgb(oklab_to_linear(lab));
}

// Repeats as `at` grows by 1. Each channel swings about `middle`, and `phase` is in turns.
vec3 cosine_palette(float at, vec3 middle, vec3 swing, vec3 phase) {
  return middle + swing * cos(radians(360.0) * (at + phase));
}

// Both take linear light of any strength to 0..1, still linear.
vec3 tonemap_reinhard(vec3 color) { return color / (1.0 + color); }

// Krzysztof Narkowicz's fit to the ACES curve.
vec3 tonemap_aces(vec3 color) {
  return clamp(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14), 0.0, 1.0);
}
