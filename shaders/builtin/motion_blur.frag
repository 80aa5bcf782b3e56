// Adds one moment to a sum of light, or turns that sum back into a picture. Both are premultiplied.
#include "luster/color.glsl"

uniform sampler2D u_sum;
uniform float u_weight;
uniform int u_conversion; // 1 from sRGB to light, -1 back, and 0 where the picture is light already
uniform bool u_keeps;     // the sum so far

void main() {
  vec4 color = u_weight * texelFetch(u_texture, ivec2(gl_FragCoord.xy), 0);
  if (u_conversion != 0) {
    // Additive drawing leaves colour that alpha does not cover, and a saved picture takes that for coverage.
    color.a = max(color.a, max(color.r, max(color.g, color.b)));
    vec3 straight = color.a > 0.0 ? color.rgb / color.a : vec3(0.0);
    color.rgb = color.a * (u_conversion > 0 ? srgb_to_linear(straight) : linear_to_srgb(straight));
  }
  gl_FragColor = u_keeps ? color + texelFetch(u_sum, ivec2(gl_FragCoord.xy), 0) : color;
}
