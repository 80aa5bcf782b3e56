// The first step of each frame. It reads the second, and so closes the loop.
#iChannel0 "file://grow.glsl"
#include "chemistry.glsl"

// Whole numbers give every GPU the same pattern, which a sine would not.
float chance(vec2 place) {
  uvec2 bits = uvec2(ivec2(place)) * uvec2(1597334673u, 3812015801u);
  uint mixed = (bits.x ^ bits.y) * 2891336453u;
  return float((mixed ^ mixed >> 15) * 747796405u >> 8) / 16777216.0;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 state = react(fragCoord);
  vec2 plot = floor(fragCoord / 8.0);
  bool sown = iFrame == 0 && chance(plot) < 0.07;
  bool touched = iMouse.z > 0.0 && distance(fragCoord, iMouse.xy) < 8.0;
  fragColor = vec4(sown || touched ? vec2(0.5) : state, 0.0, 1.0);
}
