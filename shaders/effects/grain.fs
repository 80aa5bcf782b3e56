/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Film grain, strongest in the middle tones.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "amount", "TYPE": "float", "DEFAULT": 0.08, "MIN": 0, "MAX": 1},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 1.5, "MIN": 1, "MAX": 8},
    {"NAME": "rate", "TYPE": "float", "DEFAULT": 24, "MIN": 0, "MAX": 60}
  ]
}*/

// From -1 to 1.
float speck(vec2 cell, uint film) {
  uint bits = uint(cell.x) * 0x9E3779B1u + uint(cell.y) * 0x85EBCA77u + film * 0xC2B2AE3Du;
  bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
  bits = (bits ^ (bits >> 13)) * 0x297A2D39u;
  return float(bits >> 8) / 8388608.0 - 1.0;
}

float specks(vec2 at, uint film) {
  vec2 cell = floor(at), blend = smoothstep(0.0, 1.0, at - cell);
  vec4 corners = vec4(speck(cell, film), speck(cell + vec2(1.0, 0.0), film), speck(cell + vec2(0.0, 1.0), film),
                      speck(cell + 1.0, film));
  vec4 weights = vec4(1.0 - blend.x, blend.x, 1.0 - blend.x, blend.x) * vec4(1.0 - blend.yy, blend.yy);
  // Dividing by the length keeps the grain as strong between cells as on them, which hides the grid.
  return dot(corners, weights) / length(weights);
}

void main() {
  vec4 color = IMG_THIS_PIXEL(inputImage);
  // Light may be brighter than its alpha.
  float cover = clamp(max(max(color.r, color.g), max(color.b, color.a)), 0.0, 1.0);
  float tone = clamp(dot(color.rgb, vec3(0.299, 0.587, 0.114)) / max(cover, 1e-4), 0.0, 1.0);
  float noise = specks(floor(isf_FragNormCoord * RENDERSIZE / u_density) / max(size, 1.0), uint(abs(TIME * rate)));
  float strength = amount * cover * (0.1 + 1.3 * sqrt(tone * (1.0 - tone)));
  gl_FragColor = vec4(max(color.rgb + noise * strength, 0.0), color.a);
}
