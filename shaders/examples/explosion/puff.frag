// A billow of fire or smoke. Its seed gives it a shape of its own, which burns away with age.
#include "luster/noise.glsl"

void main() {
  vec3 at = vec3(v_uv * 3.5, v_seed * 99.0 + v_age * 1.5);
  float lumps = fbm(at, 4), body = (1.0 - 2.0 * length(v_uv - 0.5)) * (1.0 + 1.6 * lumps);
  gl_FragColor = v_color * vec4(vec3(0.75 + 0.9 * lumps + 0.5 * body), smoothstep(0.1 + 0.3 * v_age, 0.55, body));
}
