// Pushes the fluid from high pressure to low, which leaves only its swirls, and adds small eddies.
#include "luster/noise.glsl"
#include "neighbours.glsl"

uniform sampler2D u_texture;
uniform sampler2D u_pressure;
uniform float u_clock;
uniform float u_step;

out vec4 velocity;

void main() {
  vec4 pressure = neighbours(u_pressure, 0);
  vec3 at = vec3(gl_FragCoord.xy / 4.5, u_clock);
  vec2 eddy = vec2(value_noise(at + vec3(0.0, 0.3, 0.0)), -value_noise(at + vec3(0.3, 0.0, 0.0))) +
              vec2(-1.0, 1.0) * value_noise(at);
  velocity = texture(u_texture, v_uv) + vec4(0.5 * (pressure.xz - pressure.yw) + 110.0 * u_step * eddy, 0.0, 0.0);

  // The walls hold it still.
  if (any(lessThan(min(v_uv, 1.0 - v_uv) * vec2(textureSize(u_texture, 0)), vec2(1.0)))) velocity = vec4(0.0);
}
