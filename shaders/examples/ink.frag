// Ink in water, in glslViewer's dialect: a double buffer carries the ink along, and a last pass lights it.
//   luster shaders/examples/ink.frag
#include "luster/color.glsl"
#include "luster/noise.glsl"

uniform sampler2D u_buffer0; // 0.25
uniform sampler2D u_doubleBuffer0;
uniform vec2 u_resolution;
uniform float u_time;
uniform int u_frame;
uniform float swirl; // = 1.0 [0, 3]

varying vec2 v_texcoord;

// Bands of colour, folded by noise as on marbled paper.
vec3 marbling(vec2 at) {
  at += 0.55 * vec2(fbm(at * 1.1 + 3.0, 3), fbm(at * 1.1 - 7.0, 3));
  float band = at.x * 0.5 + at.y * 0.8 + 0.6 * gradient_noise(at * 1.7) + u_time * 0.02;
  vec3 cool = mix_oklab(hex_color(0x141a3c), hex_color(0x3ccfbf), pow(0.5 + 0.5 * sin(band * 9.0), 3.0));
  vec3 warm = mix_oklab(hex_color(0xfa6e6a), hex_color(0xffc15e), 0.5 + 0.5 * sin(band * 23.0));
  return mix(cool, warm, smoothstep(0.45, 0.6, sin(band * 5.0)));
}

void main() {
  vec2 shape = vec2(u_resolution.x / u_resolution.y, 1.0);
  vec2 at = (v_texcoord - 0.5) * shape * 2.0;
#if defined(BUFFER_0)
  // The water flows along the contours of this field, so it never piles up.
  gl_FragColor = vec4(gradient_noise(vec3(at * 1.4, u_time * 0.12)));
#elif defined(DOUBLE_BUFFER_0)
  vec2 across = vec2(0.02 / shape.x, 0.0), up = vec2(0.0, 0.02);
  vec2 here = clamp(v_texcoord, 0.03, 0.97);
  vec2 flow = vec2(texture2D(u_buffer0, here + up).r - texture2D(u_buffer0, here - up).r,
                   texture2D(u_buffer0, here - across).r - texture2D(u_buffer0, here + across).r);
  vec2 from = clamp(v_texcoord - 0.012 * swirl * flow / shape, 0.5 / u_resolution, 1.0 - 0.5 / u_resolution);
  gl_FragColor = vec4(mix(texture2D(u_doubleBuffer0, from).rgb, marbling(at), u_frame == 0 ? 1.0 : 0.012), 1.0);
#else
  vec3 ink = texture2D(u_doubleBuffer0, v_texcoord).rgb;
  float relief = dFdy(luminance(ink)) * u_resolution.y * 0.006;
  gl_FragColor = vec4((ink + clamp(-relief, -0.12, 0.12)) * (1.05 - 0.09 * dot(at, at)), 1.0);
#endif
}
