/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Rolls bright values off towards white in place of clipping them.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "exposure", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0, "MAX": 8},
    {"NAME": "contrast", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.5, "MAX": 2},
    {"NAME": "gamma", "TYPE": "float", "DEFAULT": 1.0, "MIN": 1, "MAX": 3}
  ]
}*/

// Values up to here are left alone.
const float KNEE = 0.7;

float peakOf(vec3 light) { return max(light.r, max(light.g, light.b)); }

void main() {
  // The stored colour is the light that reaches the eye. Divided by alpha, a fading light would burn out.
  vec4 color = IMG_THIS_PIXEL(inputImage);
  vec3 light = clamp(color.rgb * exposure, 1e-30, 60000.0);
  light = exp2(contrast - 1.0) * pow(light, vec3(contrast / gamma)); // the contrast pivots on a half
  // As on film, a channel that overflows spills into the others, so that a pure colour also burns to white.
  light += 0.06 * max(peakOf(light) - 1.0, 0.0);
  vec3 over = max(light - KNEE, 0.0) / (1.0 - KNEE);
  light = min(light, KNEE) + (1.0 - KNEE) * over / (1.0 + over);
  // A saved picture cannot hold a colour that is brighter than its alpha.
  gl_FragColor = vec4(light, clamp(color.a, peakOf(light), 1.0));
}
