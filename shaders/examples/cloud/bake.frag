// One layer of the volume. Red is the cloud's body, and green is billows that tile, to eat away its edge.
#include "luster/hash.glsl"

uniform float u_depth;

// Near 1 beside each of some scattered points, and near 0 far from them all.
float billows(vec3 at, float cells) {
  float nearest = 1.0;
  for (int i = 0; i < 27; i++) {
    vec3 cell = floor(at * cells) + vec3(i % 3, i / 3 % 3, i / 9) - 1.0;
    nearest = min(nearest, distance(at * cells, cell + hash33(mod(cell, cells))));
  }
  return 1.0 - nearest;
}

void main() {
  vec3 at = vec3(v_uv, u_depth), place = at * 2.0 - 1.0;
  float body = -1.0;
  for (float i = 0.0; i < 16.0; i++) {
    float reach = sqrt(i / 16.0);
    vec3 puff = vec3(0.62 * reach * cos(i * 2.4), 0.2 - 0.42 * reach, 0.45 * reach * sin(i * 2.4));
    body = max(body, 0.3 - 0.1 * reach + 0.06 * hash11(i) - distance(place, puff));
  }
  float fine = 0.65 * billows(at, 6.0) + 0.35 * billows(at, 13.0);
  gl_FragColor = vec4(min(body, (place.y + 0.36) * 0.9), fine, 0.0, 1.0);
}
