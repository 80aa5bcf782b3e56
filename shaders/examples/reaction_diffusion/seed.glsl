// The first step of each frame. It reads the second, and so closes the loop.
#iChannel0 "file://grow.glsl"
#include "chemistry.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 state = react(fragCoord);
  vec2 plot = floor(fragCoord / 8.0);
  bool sown = iFrame == 0 && fract(sin(dot(plot, vec2(41.3, 17.9))) * 917.7) < 0.07;
  bool touched = iMouse.z > 0.0 && distance(fragCoord, iMouse.xy) < 8.0;
  fragColor = vec4(sown || touched ? vec2(0.5) : state, 0.0, 1.0);
}
