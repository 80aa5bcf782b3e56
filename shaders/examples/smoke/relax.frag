// One Jacobi step towards the pressure that keeps the fluid from piling up or thinning out.
#include "neighbours.glsl"

uniform sampler2D u_texture;
uniform sampler2D u_velocity;

out vec4 pressure;

void main() {
  vec4 across = neighbours(u_velocity, 0), up = neighbours(u_velocity, 1);
  float outflow = 0.5 * (across.y - across.x + up.w - up.z);
  // The weights add up to just under 1, so that old pressure leaks away.
  pressure = vec4(dot(neighbours(u_texture, 0), vec4(0.2495)) - 0.25 * outflow);
}
