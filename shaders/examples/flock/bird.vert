// Turns one bird to face the way it flies, and beats its wings.
#include "luster/hash.glsl"
#include "../palette.glsl"

uniform mat4 u_mvp;
uniform float u_time;
uniform float u_count;

in vec2 a_position;
in vec4 a_bird; // for each instance: its position and velocity

out vec3 v_tint;

void main() {
  vec3 chance = hash31(float(gl_InstanceID) + 0.5);
  float near = pow(chance.x, 3.0);
  float beat = sin(u_time * (8.0 + 3.0 * chance.y) + 40.0 * chance.z);
  vec2 corner = a_position * vec2(1.0, 0.8 + 0.3 * beat) * mix(3.2, 8.5, near);
  vec2 ahead = normalize(a_bird.zw);
  gl_Position = u_mvp * vec4(a_bird.xy + mat2(ahead, -ahead.y, ahead.x) * corner, 0.0, 1.0);

  vec3 plumage = ramp(float(gl_InstanceID) / u_count + 0.15 * (chance.y - 0.5));
  v_tint = mix(mix(DUSK, plumage, 0.5 + 0.5 * chance.x), PAPER, a_position.y > 0.0 ? 0.45 * near : 0.0);
}
