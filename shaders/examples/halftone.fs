/*{
  "DESCRIPTION": "Prints the picture in cyan, magenta and yellow dots.",
  "INPUTS": [
    { "NAME": "inputImage", "TYPE": "image" },
    { "NAME": "rows", "TYPE": "float", "DEFAULT": 56, "MIN": 15, "MAX": 160 },
    { "NAME": "edge", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1 }
  ]
}*/

// How much of this pixel a screen's dot covers. A dot grows with the ink that its middle needs.
float screen(float angle, vec3 absorbs) {
  mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
  float pitch = RENDERSIZE.y / rows;
  vec2 cell = turn * (isf_FragNormCoord * RENDERSIZE) / pitch;
  vec2 middle = floor(cell) + 0.5;
  float ink = 1.0 - dot(IMG_NORM_PIXEL(inputImage, middle * turn * pitch / RENDERSIZE).rgb, absorbs);
  float radius = 0.66 * pow(max(ink, 0.0), 0.85);
  return clamp((radius - distance(cell, middle)) * pitch + 0.5, 0.0, 1.0) * min(radius * pitch, 1.0);
}

void main() {
  vec3 page = vec3(0.98, 0.95, 0.88);
  page *= mix(vec3(1), vec3(0.05, 0.62, 0.85), screen(0.26, vec3(1, 0, 0)));
  page *= mix(vec3(1), vec3(0.95, 0.16, 0.52), screen(1.31, vec3(0, 1, 0)));
  page *= mix(vec3(1), vec3(1.0, 0.88, 0.12), screen(0.0, vec3(0, 0, 1)));
  float past = (isf_FragNormCoord.x - edge) * RENDERSIZE.x / RENDERSIZE.y;
  vec3 shaded = IMG_THIS_PIXEL(inputImage).rgb * (1.0 - 0.5 * exp(30.0 * min(past, 0.0)));
  gl_FragColor = vec4(past < 0.0 ? shaded : page, 1.0);
}
