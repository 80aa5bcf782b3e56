/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Darkens the picture towards its corners.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "amount", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0, "MAX": 1},
    {"NAME": "radius", "TYPE": "float", "DEFAULT": 0.35, "MIN": 0, "MAX": 1},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0, "MAX": 1}
  ]
}*/

void main() {
  float fromCentre = length(isf_FragNormCoord - 0.5) * sqrt(2.0);
  float shade = amount * smoothstep(radius, radius + max(softness, 1e-4), fromCentre);
  gl_FragColor = IMG_THIS_PIXEL(inputImage) * vec4(vec3(1.0 - shade), 1.0);
}
