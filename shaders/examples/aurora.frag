// Northern lights over a lake, in GLSL Sandbox's dialect. The mouse leans the curtains.
//   luster shaders/examples/aurora.frag
#ifdef GL_ES
precision mediump float;
#endif
#include "luster/noise.glsl"

uniform float time;
uniform vec2 mouse;
uniform vec2 resolution;
uniform sampler2D backbuffer;

varying vec2 surfacePosition;

vec3 curtain(vec2 at, float layer) {
  float along = at.x + at.y * (mouse.x - 0.35) + layer * 3.7;
  float hem = 0.17 + 0.07 * layer + 0.16 * gradient_noise(vec2(along * 1.6, time * 0.07 + layer * 5.3));
  float rays = 0.45 * value_noise(vec2(along * 55.0, time * 0.6)) + value_noise(vec2(along * 7.0, time * 0.2));
  float above = at.y - hem;
  float glow = smoothstep(-0.025, 0.01, above) * exp(-max(above, 0.0) * (13.0 - 6.0 * rays)) * rays;
  vec3 tint = mix(vec3(0.12, 0.95, 0.55), vec3(0.7, 0.25, 1.0), smoothstep(0.0, 0.25, above + 0.03 * layer));
  return tint * (glow + 0.08 * exp(-abs(above) * 7.0)) / (1.0 + 0.6 * layer);
}

vec3 sky(vec2 at) {
  vec3 color = mix(vec3(0.04, 0.09, 0.17), vec3(0.01, 0.015, 0.06), min(at.y * 1.8, 1.0));
  vec3 star = hash32(floor(at * 36.0));
  color += pow(star.z, 6.0) * (1.0 - smoothstep(0.0, 0.09, distance(fract(at * 36.0), 0.1 + 0.8 * star.xy)));
  for (int layer = 0; layer < 3; layer++) color += curtain(at, float(layer));
  float ridge = 0.05 + 0.08 * at.x * at.x + 0.1 * fbm(vec2(at.x * 3.0, 4.3), 4);
  return mix(vec3(0.008, 0.016, 0.035), color, clamp((at.y - ridge) * resolution.y, 0.0, 1.0));
}

void main() {
  vec2 at = surfacePosition + vec2(0.0, 0.22);
  float depth = max(-at.y, 0.0);
  float ripple = gradient_noise(vec2(at.x * 5.0, 9.0 / (depth + 0.1) + time * 0.5));
  vec3 color = sky(vec2(at.x + ripple * depth * 0.12, abs(at.y) + depth * 0.4)) * (at.y < 0.0 ? 0.55 : 1.0);
  color = 1.0 - exp(-1.6 * color);
  // The light lingers a little.
  gl_FragColor = vec4(max(color, texture2D(backbuffer, gl_FragCoord.xy / resolution).rgb - 0.004), 1.0);
}
