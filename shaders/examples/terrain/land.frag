// Rock, snow and water in a low sun. The slope comes from finer noise than the triangles have.
#include "world.glsl"

in vec3 position;

void main() {
  float range = distance(position, u_eye), step_size = 0.003 * range, height = height_at(position.xz, 7);
  vec3 ray = (position - u_eye) / range;
  vec3 normal = normalize(vec3(height - height_at(position.xz + vec2(step_size, 0), 7), step_size,
                               height - height_at(position.xz + vec2(0, step_size), 7)));
  float snow = smoothstep(0.95, 1.1, height + 0.7 * normal.y);
  vec3 ground = mix(mix(vec3(0.1, 0.22, 0.24), vec3(0.36, 0.3, 0.34), smoothstep(0.02, 0.3, height)), vec3(0.95), snow);
  vec3 color = ground * (vec3(1.5, 0.95, 0.6) * max(dot(normal, SUN), 0.0) + vec3(0.36, 0.42, 0.68) * normal.y);
  if (height == 0.0) color = air(reflect(ray, normal)) * 0.8;
  float haze = max(smoothstep(1.0, 15.5, range), 0.35 * exp(-7.0 * position.y) * smoothstep(0.0, 6.0, range));
  gl_FragColor = vec4(mix(color, air(ray), haze), 1.0);
}
