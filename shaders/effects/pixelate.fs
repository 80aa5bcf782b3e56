/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Square blocks, each the average of the pixels that it covers.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 8, "MIN": 1, "MAX": 128}
  ],
  "PASSES": [
    {"TARGET": "blocks", "FLOAT": true,
     "WIDTH": "ceil($WIDTH / round(max($size, 1) * $u_density))",
     "HEIGHT": "ceil($HEIGHT / round(max($size, 1) * $u_density))"},
    {}
  ]
}*/

float side() { return floor(max(size, 1.0) * u_density + 0.5); }

vec4 mean_of(vec2 block) {
  int taps = int(min(ceil(side() / 2.0), 16.0));
  vec4 sum = vec4(0.0);
  for (int y = 0; y < taps; y++)
    for (int x = 0; x < taps; x++)
      sum += IMG_PIXEL(inputImage, (block + (vec2(x, y) + 0.5) / float(taps)) * side());
  return sum / float(taps * taps);
}

void main() {
  vec2 pixel = isf_FragNormCoord * RENDERSIZE;
  gl_FragColor = PASSINDEX == 0 ? mean_of(floor(pixel)) : texelFetch(blocks, ivec2(pixel / side()), 0);
}
