// Signed distances, negative inside, to shapes centred on the origin, and ways to combine them.
#pragma once

float sdf_circle(vec2 at, float radius) { return length(at) - radius; }
float sdf_sphere(vec3 at, float radius) { return length(at) - radius; }

float sdf_box(vec2 at, vec2 half_size) {
  vec2 beyond = abs(at) - half_size;
  float deepest = max(beyond.x, beyond.y);
  return deepest > 0.0 ? length(max(beyond, 0.0)) : deepest;
}

float sdf_box(vec3 at, vec3 half_size) {
  vec3 beyond = abs(at) - half_size;
  float deepest = max(beyond.x, max(beyond.y, beyond.z));
  return deepest > 0.0 ? length(max(beyond, 0.0)) : deepest;
}

float sdf_rounded_box(vec2 at, vec2 half_size, float radius) { return sdf_box(at, half_size - radius) - radius; }
float sdf_rounded_box(vec3 at, vec3 half_size, float radius) { return sdf_box(at, half_size - radius) - radius; }

float sdf_segment(vec3 at, vec3 start, vec3 end) {
  vec3 along = end - start;
  float part = dot(at - start, along) / max(dot(along, along), 1e-30);
  return distance(at, start + along * clamp(part, 0.0, 1.0));
}

float sdf_segment(vec2 at, vec2 start, vec2 end) {
  return sdf_segment(vec3(at, 0.0), vec3(start, 0.0), vec3(end, 0.0));
}

// Regular, with a corner at (0, radius).
float sdf_polygon(vec2 at, int sides, float radius) {
  float half_angle = radians(180.0) / float(sides);
  float angle = at == vec2(0.0) ? 0.0 : mod(atan(at.x, at.y), 2.0 * half_angle) - half_angle;
  vec2 folded = length(at) * vec2(cos(angle), abs(sin(angle)));
  vec2 beyond = folded - radius * vec2(cos(half_angle), sin(half_angle));
  return beyond.y > 0.0 ? length(beyond) : beyond.x;
}

// These two stand on the y axis.
float sdf_torus(vec3 at, float radius, float tube_radius) {
  return sdf_circle(vec2(length(at.xz) - radius, at.y), tube_radius);
}

float sdf_cylinder(vec3 at, float radius, float half_height) {
  return sdf_box(vec2(length(at.xz), at.y), vec2(radius, half_height));
}

// The shapes melt together where their distances differ by less than `width`. A width of 0 is a sharp join.
float sdf_union(float first, float second, float width) {
  float overlap = max(width - abs(first - second), 0.0);
  return min(first, second) - overlap * overlap / max(4.0 * width, 1e-30);
}

float sdf_intersect(float first, float second, float width) { return -sdf_union(-first, -second, width); }
float sdf_subtract(float shape, float cut, float width) { return sdf_intersect(shape, -cut, width); }

vec2 sdf_repeat(vec2 at, vec2 period) { return at - period * floor(at / period + 0.5); }
vec3 sdf_repeat(vec3 at, vec3 period) { return at - period * floor(at / period + 0.5); }

// Anticlockwise.
vec2 sdf_rotate(vec2 at, float angle) { return cos(angle) * at + sin(angle) * vec2(-at.y, at.x); }

// Coverage from 1 inside to 0 outside, over an edge that is `pixel` wide.
float sdf_fill(float away, float pixel) { return clamp(0.5 - away / pixel, 0.0, 1.0); }
