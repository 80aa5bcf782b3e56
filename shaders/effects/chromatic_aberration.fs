/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Spreads the colours apart towards the edges, as a cheap lens does.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "amount", "TYPE": "float", "DEFAULT": 0.012, "MIN": 0, "MAX": 0.1}
  ]
}*/

vec4 magnified(float share) {
  return IMG_NORM_PIXEL(inputImage, 0.5 + (isf_FragNormCoord - 0.5) * (1.0 - share * amount));
}

void main() {
  vec4 yellow = magnified(0.5), cyan = magnified(-0.5);
  vec4 red = mix(magnified(1.0), yellow, 0.4), blue = mix(magnified(-1.0), cyan, 0.4);
  vec4 green = mix(magnified(0.0), 0.5 * (yellow + cyan), 0.5);
  gl_FragColor = vec4(red.r, green.g, blue.b, max(red.a, max(green.a, blue.a)));
}
