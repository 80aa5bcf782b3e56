// Runs once for each pixel. Change a number, and save.
#include "luster/color.glsl"
#include "luster/noise.glsl"

uniform float u_time;      // in seconds
uniform vec2 u_resolution; // in pixels
uniform float warp;        // from main.lua
uniform float bands;       // = 14 [1, 40]

out vec4 color;

void main() {
  vec2 at = (gl_FragCoord.xy - 0.5 * u_resolution) / u_resolution.y;

  // Noise bends the plane, and more noise gives the bent plane a height.
  vec2 bend = vec2(gradient_noise(vec3(at * 1.6, u_time * 0.1)), gradient_noise(vec3(at * 1.6 + 7.3, u_time * 0.1)));
  float height = gradient_noise(at * 0.9 + bend * warp * 0.5 + 0.4);

  // Cut into layers, each of which shades the one below.
  float level = height * bands, within = fract(level);
  float layer = floor(level) + smoothstep(1.0 - 1.5 * fwidth(level), 1.0, within);
  vec3 paint = cosine_palette(layer / bands * 0.7, vec3(0.6, 0.45, 0.55), vec3(0.4, 0.35, 0.25), vec3(0.0, 0.15, 0.45));
  float shadow = pow(within, 3.0) * (1.0 - layer + floor(level));

  color = vec4(paint * (1.0 - 0.45 * shadow), 1.0);
}
