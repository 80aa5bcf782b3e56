/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Smooths jagged edges.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "threshold", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0.02, "MAX": 0.5},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1}
  ]
}*/

// Alpha counts too, so that a dark shape on a clear canvas has an edge.
float tone(vec2 offset) {
  vec4 color = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + offset / RENDERSIZE);
  return dot(clamp(color, 0.0, 1.0), vec4(0.299, 0.587, 0.114, 0.5));
}

// Follows the border between two rows of pixels, both ways, to the nearer step of its staircase. Returns how
// much of this pixel lies on the other side of the true edge.
float coverage(vec2 along, vec2 across, float here, float there) {
  float border = 0.5 * (here + there), tolerance = 0.25 * abs(here - there);
  vec2 reach = vec2(0.0), change = vec2(0.0), searching = vec2(1.0);
  for (float stride = 1.0; stride < 5.0 && searching != vec2(0.0); stride *= 1.22) {
    reach += searching * floor(stride);
    change = vec2(tone(0.5 * across - reach.x * along), tone(0.5 * across + reach.y * along)) - border;
    searching = step(abs(change), vec2(tolerance));
  }
  float nearer = reach.x < reach.y ? change.x : change.y;
  if (abs(nearer) <= tolerance || (nearer < 0.0) == (here < border)) return 0.0;
  return 0.5 - (min(reach.x, reach.y) - 0.5) / (reach.x + reach.y - 1.0);
}

void main() {
  float here = tone(vec2(0.0));
  vec4 sides = vec4(tone(vec2(-1.0, 0.0)), tone(vec2(1.0, 0.0)), tone(vec2(0.0, -1.0)), tone(vec2(0.0, 1.0)));
  vec4 steps = abs(sides - here);
  float contrast = max(max(steps.x, steps.y), max(steps.z, steps.w));
  vec2 shift = vec2(0.0);
  if (contrast > threshold) {
    vec4 corners = vec4(tone(vec2(-1.0)), tone(vec2(1.0, -1.0)), tone(vec2(-1.0, 1.0)), tone(vec2(1.0)));
    vec3 bendY = abs(vec3(corners.xy, sides.z) + vec3(corners.zw, sides.w) - 2.0 * vec3(sides.xy, here));
    vec3 bendX = abs(vec3(corners.xz, sides.x) + vec3(corners.yw, sides.y) - 2.0 * vec3(sides.zw, here));
    bool level = dot(bendY - bendX, vec3(1.0, 1.0, 2.0)) >= 0.0;
    vec2 pair = level ? sides.zw : sides.xy, along = level ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    bool backwards = abs(pair.x - here) > abs(pair.y - here);
    vec2 across = backwards ? -along.yx : along.yx;
    // A pixel unlike most of its neighbours is a speck, with no edge to follow.
    float alone = smoothstep(0.35, 1.0, abs(dot(2.0 * sides + corners, vec4(1.0 / 12.0)) - here) / contrast);
    shift = across * max(coverage(along, across, here, backwards ? pair.x : pair.y), softness * alone);
  }
  gl_FragColor = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + shift / RENDERSIZE);
}
