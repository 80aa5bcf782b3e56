// Lifts each new vertex to the height of the land.
#include "world.glsl"

layout(quads, fractional_odd_spacing) in;
in vec2 patch_corner[];
out vec3 position;

void main() {
  vec2 at = mix(patch_corner[0], patch_corner[2], gl_TessCoord.xy);
  position = vec3(at.x, height_at(at, 5), at.y);
  gl_Position = u_mvp * vec4(position, 1.0);
}
