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

void main() {
  vec4 color = IMG_THIS_PIXEL(inputImage);
  float alpha = clamp(color.a, 0.0, 1.0), cover = alpha > 0.0 ? alpha : 1.0;
  vec3 light = clamp(color.rgb / cover * exposure, 1e-30, 60000.0);
  light = 0.5 * pow(2.0 * pow(light, vec3(1.0 / gamma)), vec3(contrast));
  // As on film, a channel that overflows spills into the others, so that a pure colour also burns to white.
  light += 0.06 * max(max(light.r, max(light.g, light.b)) - 1.0, 0.0);
  vec3 over = max(light - KNEE, 0.0) / (1.0 - KNEE);
  gl_FragColor = vec4((min(light, KNEE) + (1.0 - KNEE) * over / (1.0 + over)) * cover, alpha);
}
