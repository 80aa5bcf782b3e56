// An edge's level depends on that edge alone, so two patches never leave a crack between them.
#include "world.glsl"

layout(vertices = 4) out;
uniform float detail; // = 48 [4, 128]
in vec2 corner[];
out vec2 patch_corner[];

float level(vec2 from, vec2 to) { return clamp(detail / distance(u_eye.xz, (from + to) / 2.0), 1.0, 32.0); }

void main() {
  patch_corner[gl_InvocationID] = corner[gl_InvocationID];
  gl_TessLevelOuter[0] = level(corner[3], corner[0]);
  gl_TessLevelOuter[1] = level(corner[0], corner[1]);
  gl_TessLevelOuter[2] = level(corner[1], corner[2]);
  gl_TessLevelOuter[3] = level(corner[2], corner[3]);
  gl_TessLevelInner[0] = gl_TessLevelInner[1] = level(corner[0], corner[2]);
}
