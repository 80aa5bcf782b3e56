// The second step of each frame.
#iChannel0 "file://seed.glsl"
#include "chemistry.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  fragColor = vec4(react(fragCoord), 0.0, 1.0);
}
