// Burns a model away along a noisy front, and keeps its materials, lights and shadows.
#include "luster/material.glsl"
#include "luster/noise.glsl"

uniform float u_front;  // the height above which it is gone
uniform vec3 ember;     // = #ff6a2e
uniform float raggedness; // = 0.45 [0, 1]

void main() {
  Surface surface = material_surface();
  // v_rest is the place in the rest pose, so the holes move with the limbs.
  float left = u_front - v_rest.y + raggedness * fbm(v_rest * 7.0, 3);
  if (left < 0.0) discard;
  surface.color *= smoothstep(0.03, 0.16, left);
  surface.emissive += srgb_to_linear(ember) * 9.0 * pow(1.0 - min(left / 0.09, 1.0), 2.0);
  gl_FragColor = material_shade(surface);
}
