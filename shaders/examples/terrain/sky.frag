// The air, and the sun's disc.
#include "world.glsl"

void main() {
  vec3 ray = normalize(v_position - u_eye);
  gl_FragColor = vec4(air(ray) + smoothstep(0.9996, 0.9998, dot(ray, SUN)), 1.0);
}
