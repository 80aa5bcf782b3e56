// Dark glass wound with neon, along which pulses run. u goes along the tube, and v round it.
#include "palette.glsl"

uniform mat4 u_view;
uniform float u_time;

in vec2 v_uv;
in vec3 v_normal;
out vec4 color;

void main() {
  vec3 normal = normalize(mat3(u_view) * v_normal);
  vec3 hue = ramp(abs(2.0 * v_uv.x - 1.0));
  float rim = pow(1.0 - min(abs(normal.z), 1.0), 2.0);
  float gleam = pow(max(dot(normal, vec3(-0.36, 0.48, 0.8)), 0.0), 40.0);
  vec3 glass = DUSK * (0.35 + 0.3 * normal.y) + 0.4 * hue * rim + 0.25 * gleam;

  float winding = 4.0 * v_uv.y + 24.0 * v_uv.x;
  float line = clamp((0.06 - abs(fract(winding) - 0.5)) / fwidth(winding) + 0.5, 0.0, 1.0);
  float phase = fract(3.0 * v_uv.x - 0.3 * u_time + 0.25 * floor(winding));
  float pulse = pow(phase, 4.0) * (1.0 - smoothstep(0.96, 1.0, phase));
  color = vec4(glass + hue * hue * line * (0.6 + 9.0 * pulse), 1.0);
}
