// An effect that replaces everything below the shore with a rippled reflection of what is above it.
#include "luster/noise.glsl"
#include "palette.glsl"

uniform sampler2D u_texture;
uniform float u_shore; // from 0 at the bottom to 1 at the top
uniform float u_time;

in vec2 v_uv;
out vec4 color;

void main() {
  color = texture(u_texture, v_uv);
  float near = 1.0 - v_uv.y / u_shore;
  if (near < 0.0) return;

  vec2 surface = vec2((v_uv.x - 0.5) * 22.0, 60.0) / (near + 0.6);
  float wave = value_noise(surface + vec2(0.0, u_time * 2.0)) - 0.5;
  vec2 mirrored = vec2(v_uv.x + wave * 0.035 * (near + 0.15), u_shore * (1.0 + near * (1.2 + 2.4 * near + 0.4 * wave)));
  vec3 light = vec3(0.0);
  for (int tap = 0; tap < 4; tap++) light += texture(u_texture, mirrored + vec2(0.0, 0.008 * near * tap)).rgb / 4.0;
  color.rgb = mix(NIGHT, light, (0.8 + 0.6 * wave) * (1.0 - 0.75 * near));
}
