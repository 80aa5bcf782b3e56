// Smooth noise on a lattice of unit cells.
#pragma once
#include "luster/hash.glsl"

// Its slope and its curvature are both zero at a cell's edge.
float luster_fade(float part) { return part * part * part * (part * (part * 6.0 - 15.0) + 10.0); }

// `corners` holds the values at (0, 0), (1, 0), (0, 1) and (1, 1).
float luster_blend(vec4 corners, vec2 part) {
  vec2 rows = mix(corners.xz, corners.yw, luster_fade(part.x));
  return mix(rows.x, rows.y, luster_fade(part.y));
}

float value_noise(float at) { return mix(hash11(floor(at)), hash11(floor(at) + 1.0), luster_fade(fract(at))); }

float value_noise(vec2 at) {
  vec2 cell = floor(at);
  return luster_blend(
      vec4(hash12(cell), hash12(cell + vec2(1, 0)), hash12(cell + vec2(0, 1)), hash12(cell + vec2(1, 1))),
      at - cell);
}

float luster_value_layer(vec3 cell, vec2 part) {
  return luster_blend(vec4(hash13(cell), hash13(cell + vec3(1, 0, 0)), hash13(cell + vec3(0, 1, 0)),
                           hash13(cell + vec3(1, 1, 0))),
                      part);
}

float value_noise(vec3 at) {
  vec3 cell = floor(at), part = at - cell;
  return mix(luster_value_layer(cell, part.xy), luster_value_layer(cell + vec3(0, 0, 1), part.xy),
             luster_fade(part.z));
}

float luster_slope(vec2 corner, vec2 at) { return dot(normalize(hash22(corner) - 0.4999999), at - corner); }
float luster_slope(vec3 corner, vec3 at) { return dot(normalize(hash33(corner) - 0.4999999), at - corner); }

// With unit gradients the extreme in N dimensions is sqrt(N) / 2.
float gradient_noise(vec2 at) {
  vec2 cell = floor(at);
  return sqrt(2.0) * luster_blend(vec4(luster_slope(cell, at), luster_slope(cell + vec2(1, 0), at),
                                       luster_slope(cell + vec2(0, 1), at), luster_slope(cell + vec2(1, 1), at)),
                                  at - cell);
}

float luster_gradient_layer(vec3 cell, vec3 at) {
  return luster_blend(vec4(luster_slope(cell, at), luster_slope(cell + vec3(1, 0, 0), at),
                           luster_slope(cell + vec3(0, 1, 0), at), luster_slope(cell + vec3(1, 1, 0), at)),
                      at.xy - cell.xy);
}

float gradient_noise(vec3 at) {
  vec3 cell = floor(at);
  return 2.0 / sqrt(3.0) * mix(luster_gradient_layer(cell, at), luster_gradient_layer(cell + vec3(0, 0, 1), at),
                               luster_fade(at.z - cell.z));
}

// Each octave is shifted, so that their zeros do not line up.
float fbm(vec2 at, int octaves) {
  float sum = 0.0, total = 0.0, weight = 1.0;
  for (int octave = 0; octave < octaves; octave++) {
    sum += weight * gradient_noise(at);
    total += weight;
    weight *= 0.5;
    at = at * 2.0 + vec2(0.37, 0.61);
  }
  return sum / max(total, 1.0);
}

float fbm(vec3 at, int octaves) {
  float sum = 0.0, total = 0.0, weight = 1.0;
  for (int octave = 0; octave < octaves; octave++) {
    sum += weight * gradient_noise(at);
    total += weight;
    weight *= 0.5;
    at = at * 2.0 + vec3(0.37, 0.61, 0.83);
  }
  return sum / max(total, 1.0);
}

// The distances to the nearest and the second nearest of the points in the nine cells around, and a random
// number that belongs to the nearest.
vec3 voronoi(vec2 at) {
  vec3 found = vec3(8.0, 8.0, 0.0);
  for (int index = 0; index < 9; index++) {
    vec2 cell = floor(at) + vec2(index % 3 - 1, index / 3 - 1);
    vec3 site = hash32(cell);
    float away = distance(cell + site.xy, at);
    found = away < found.x ? vec3(away, found.x, site.z) : vec3(found.x, min(found.y, away), found.z);
  }
  return found;
}
