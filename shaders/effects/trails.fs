/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Whatever moves leaves a fading trail.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "duration", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0, "MAX": 10},
    {"NAME": "smear", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1}
  ],
  "PASSES": [
    {"TARGET": "history", "PERSISTENT": true, "FLOAT": true}
  ]
}*/

void main() {
  vec4 now = IMG_THIS_PIXEL(inputImage), before = IMG_THIS_PIXEL(history);
  // One bad pixel would otherwise stay for ever.
  if (FRAMEINDEX == 0 || any(isnan(before)) || any(isinf(before))) before = now;
  float kept = duration > 0.0 ? pow(0.02, max(TIMEDELTA, 0.0) / duration) : 0.0;
  vec4 faded = mix(now, before, kept);
  gl_FragColor = mix(max(now, faded), faded, smear);
}
