/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Outlines, in the colours of what they surround.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "strength", "TYPE": "float", "DEFAULT": 3.0, "MIN": 0, "MAX": 10},
    {"NAME": "thickness", "TYPE": "float", "DEFAULT": 1.0, "MIN": 1, "MAX": 8},
    {"NAME": "picture", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1}
  ]
}*/

vec4 beside(float x, float y) {
  return IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + vec2(x, y) * (thickness * u_density - 0.5) / RENDERSIZE);
}

void main() {
  // Filtered taps on the pixel's corners add up to a Sobel operator.
  vec4 rising = beside(1.0, 1.0) - beside(-1.0, -1.0), falling = beside(1.0, -1.0) - beside(-1.0, 1.0);
  vec4 slope = strength * sqrt(0.5 * (rising * rising + falling * falling));
  vec4 color = IMG_THIS_PIXEL(inputImage);
  float cover = min(max(slope.r, max(slope.g, slope.b)), 1.0);
  gl_FragColor = vec4(slope.rgb + picture * color.rgb * (1.0 - cover), max(color.a, clamp(slope.a, cover, 1.0)));
}
