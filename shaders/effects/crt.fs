/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A curved picture tube with scan lines and a phosphor mask.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "curvature", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0, "MAX": 1},
    {"NAME": "lines", "TYPE": "float", "DEFAULT": 180, "MIN": 20, "MAX": 600},
    {"NAME": "scanlines", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1},
    {"NAME": "mask", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0, "MAX": 1}
  ]
}*/

const float TURN = 6.2831853;

float peakOf(vec3 light) { return max(light.r, max(light.g, light.b)); }

// From -1 to 1 across the tube's face.
vec2 onFace() {
  vec2 at = 2.0 * isf_FragNormCoord - 1.0;
  return at * (1.0 + 0.25 * curvature * at.yx * at.yx);
}

float glass(vec2 face) {
  float corner = 0.12 * curvature * RENDERSIZE.y;
  vec2 outside = (abs(face) - 1.0) * 0.5 * RENDERSIZE + corner;
  float inside = clamp(corner - length(max(outside, 0.0)) - min(max(outside.x, outside.y), 0.0) + 0.5, 0.0, 1.0);
  return inside * (1.0 - 0.5 * curvature * dot(face, face));
}

void main() {
  vec2 face = onFace(), at = 0.5 * face + 0.5;
  vec2 size = RENDERSIZE / u_density;
  // With fewer pixels than this to a line, the lines would beat against the pixels.
  float count = min(lines, size.y / 3.0), pitch = size.y / count;
  vec2 bleed = vec2(0.25 * pitch / size.x, 0.0);
  vec4 color = 0.5 * (IMG_NORM_PIXEL(inputImage, at - bleed) + IMG_NORM_PIXEL(inputImage, at + bleed));
  // A brighter beam is wider, and fills more of the gap.
  vec3 depth = scanlines * (0.7 - 0.4 * clamp(color.rgb, 0.0, 1.0));
  vec3 beam = 1.0 - depth * cos(TURN * at.y * count);
  float stripe = floor(isf_FragNormCoord.x * size.x / max(floor(pitch / 3.0), 1.0));
  vec3 phosphor = 1.0 + 0.6 * mask * cos(TURN * (stripe - vec3(0.0, 1.0, 2.0)) / 3.0);
  vec3 light = color.rgb * beam * phosphor * glass(face);
  if (peakOf(color.rgb) <= 1.0) light = min(light, 1.0);
  // Alpha rises with a colour that it covered; additive light stays additive.
  float covered = clamp(color.a / max(peakOf(color.rgb), 1e-6), 0.0, 1.0);
  gl_FragColor = vec4(light, max(color.a, min(covered * peakOf(light), 1.0)));
}
