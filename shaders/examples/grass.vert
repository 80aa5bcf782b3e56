// Plants one blade on rolling ground, bends it in the wind, and lights it from behind.
#include "luster/noise.glsl"
#include "palette.glsl"

uniform mat4 u_mvp;
uniform float u_time;

in vec2 a_position; // across the blade, and up it
in vec4 a_root;     // for each instance: x, z, height and a random number

out vec3 v_tint;

void main() {
  vec2 root = a_root.xy;
  float up = a_position.y, chance = a_root.w, far = -root.y;
  float ground = 0.045 * far * sin(0.22 * root.x + 0.33 * far + 2.0) + 0.2 * sin(0.8 * root.x + 0.7 * far) - 0.3;
  float gust = value_noise(root * vec2(0.45, 0.6) + vec2(0.9, 0.2) * u_time);
  float bend = (1.1 * gust + 0.8 * (chance - 0.6) + 0.07 * sin(3.0 * u_time + 50.0 * chance)) * up;
  vec3 position = vec3(root.x, ground, root.y) + a_root.z * up * vec3(-sin(bend), cos(bend), 0.0);
  position.xy += a_position.x * (0.008 + 0.0022 * far) * vec2(cos(bend), sin(bend));
  gl_Position = u_mvp * vec4(position, 1.0);

  float sunward = exp(-12.0 * pow(abs(root.x / far - 0.14), 2.0));
  vec3 tip = ramp(1.25 - 0.27 * log(far) - 0.3 * gust * sunward - 0.25 * sunward + 0.2 * (chance - 0.5));
  float light = up * up * (0.25 + 0.75 * gust + 0.9 * (a_root.z - 0.7)) * smoothstep(2.0, 7.5, far);
  vec3 haze = mix(VIOLET * 0.55, CORAL * 0.85, sunward);
  v_tint = mix(mix(NIGHT, tip, 1.25 * light), haze, 0.8 * smoothstep(6.0, 40.0, far));
}
