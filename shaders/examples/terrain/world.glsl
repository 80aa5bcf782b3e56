// The height of the land and the colour of the air, for every stage.
#include "luster/noise.glsl"

uniform vec3 u_eye;
const vec3 SUN = normalize(vec3(0.75, 0.17, -1.0));

// Folding the noise at zero makes ridges, and the higher ones get more of the detail.
float height_at(vec2 at, int octaves) {
  float height = 0.0, weight = 1.0;
  at *= 0.22;
  for (int i = 0; i < octaves; i++) {
    float ridge = pow(1.0 - abs(gradient_noise(at)), 3.0);
    height += ridge * weight;
    weight *= 0.2 + 0.34 * ridge;
    at = mat2(1.6, 1.2, -1.2, 1.6) * at + 7.0;
  }
  return max(height - 0.62, 0.0);
}

vec3 air(vec3 ray) {
  float glow = max(dot(ray, SUN), 0.0);
  vec3 low = mix(vec3(0.62, 0.52, 0.72), vec3(1.0, 0.72, 0.5), pow(glow, 4.0));
  return mix(low, vec3(0.16, 0.24, 0.5), smoothstep(0.0, 0.45, ray.y)) + vec3(1.0, 0.8, 0.5) * pow(glow, 90.0) * 0.4;
}
