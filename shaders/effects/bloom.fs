/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Bright parts glow.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "threshold", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 4},
    {"NAME": "intensity", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0, "MAX": 4},
    {"NAME": "spread", "TYPE": "float", "DEFAULT": 0.65, "MIN": 0, "MAX": 1}
  ],
  "PASSES": [
    {"TARGET": "bright", "FLOAT": true,
     "WIDTH": "max($WIDTH/4, min(240*sqrt($WIDTH/$HEIGHT), 2048))",
     "HEIGHT": "max($HEIGHT/4, min(240*sqrt($HEIGHT/$WIDTH), 2048))"},
    {"TARGET": "down1", "FLOAT": true,
     "WIDTH": "180*sqrt(min($WIDTH/$HEIGHT, 64))",
     "HEIGHT": "180*sqrt(min($HEIGHT/$WIDTH, 64))"},
    {"TARGET": "down2", "FLOAT": true,
     "WIDTH": "76*sqrt(min($WIDTH/$HEIGHT, 64))",
     "HEIGHT": "76*sqrt(min($HEIGHT/$WIDTH, 64))"},
    {"TARGET": "down3", "FLOAT": true,
     "WIDTH": "36*sqrt(min($WIDTH/$HEIGHT, 64))",
     "HEIGHT": "36*sqrt(min($HEIGHT/$WIDTH, 64))"},
    {"TARGET": "down4", "FLOAT": true,
     "WIDTH": "16*sqrt(min($WIDTH/$HEIGHT, 64))",
     "HEIGHT": "16*sqrt(min($HEIGHT/$WIDTH, 64))"},
    {"TARGET": "up3", "FLOAT": true,
     "WIDTH": "36*sqrt(min($WIDTH/$HEIGHT, 64))",
     "HEIGHT": "36*sqrt(min($HEIGHT/$WIDTH, 64))"},
    {"TARGET": "up2", "FLOAT": true,
     "WIDTH": "76*sqrt(min($WIDTH/$HEIGHT, 64))",
     "HEIGHT": "76*sqrt(min($HEIGHT/$WIDTH, 64))"},
    {"TARGET": "up1", "FLOAT": true,
     "WIDTH": "180*sqrt(min($WIDTH/$HEIGHT, 64))",
     "HEIGHT": "180*sqrt(min($HEIGHT/$WIDTH, 64))"},
    {}
  ]
}*/

// The levels have a fixed area, so the glow is the same at any resolution.

float peakOf(vec3 light) { return max(light.r, max(light.g, light.b)); }

// Fades in around the threshold, since a hard cut would flicker.
vec3 excess(vec2 at) {
  vec3 light = clamp(IMG_NORM_PIXEL(inputImage, at).rgb, 0.0, 60000.0);
  float peak = peakOf(light), knee = 0.25 * threshold + 1e-4;
  float eased = clamp(peak - threshold + knee, 0.0, 2.0 * knee);
  return light * max(peak - threshold, eased * eased / (4.0 * knee)) / max(peak, 1e-4);
}

vec3 brightParts() {
  vec2 at = isf_FragNormCoord, reach = 0.25 / RENDERSIZE, across = vec2(reach.x, -reach.y);
  return 0.25 * (excess(at - reach) + excess(at + reach) + excess(at - across) + excess(at + across));
}

// A 4 by 4 binomial filter, in the pixels of the coarser of the level and this pass.
vec3 soften(sampler2D level) {
  vec2 spacing = 0.8 / min(RENDERSIZE, IMG_SIZE(level));
  vec3 sum = vec3(0.0);
  for (int tap = 0; tap < 16; tap++) {
    vec2 offset = vec2(tap % 4, tap / 4) - 1.5, weight = 4.0 - 2.0 * abs(offset);
    sum += weight.x * weight.y * IMG_NORM_PIXEL(level, isf_FragNormCoord + offset * spacing).rgb;
  }
  return sum / 64.0;
}

vec3 widen(sampler2D level, sampler2D wider) {
  return mix(IMG_THIS_PIXEL(level).rgb, soften(wider), spread);
}

vec4 addGlow() {
  vec4 color = IMG_THIS_PIXEL(inputImage);
  vec3 glow = IMG_THIS_PIXEL(up1).rgb;
  // A faint glow is lifted most, so that one setting suits both the screen and a float canvas.
  glow *= intensity * (0.5 + 4.0 / (1.0 + 2.0 * peakOf(glow)));
  // What is already bright takes less of it, and so keeps its colour and shading.
  glow *= 1.0 - 0.8 * clamp(peakOf(color.rgb), 0.0, 1.0) / max(peakOf(glow), 1.0);
  float cover = min(peakOf(glow), 1.0);
  return color + vec4(glow, cover * max(1.0 - color.a, 0.0));
}

void main() {
  if (PASSINDEX == 0) gl_FragColor.rgb = brightParts();
  else if (PASSINDEX == 1) gl_FragColor.rgb = soften(bright);
  else if (PASSINDEX == 2) gl_FragColor.rgb = soften(down1);
  else if (PASSINDEX == 3) gl_FragColor.rgb = soften(down2);
  else if (PASSINDEX == 4) gl_FragColor.rgb = soften(down3);
  else if (PASSINDEX == 5) gl_FragColor.rgb = widen(down3, down4);
  else if (PASSINDEX == 6) gl_FragColor.rgb = widen(down2, up3);
  else if (PASSINDEX == 7) gl_FragColor.rgb = widen(down1, up2);
  else gl_FragColor = addGlow();
}
