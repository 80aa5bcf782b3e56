// Shows one cell of a texture's flat view in the inspector. SHAPE counts flat, cube, volume and array from 0.
#if SHAPE == 0
#define SAMPLER sampler2D
#elif SHAPE == 1
#define SAMPLER samplerCube
#elif SHAPE == 2
#define SAMPLER sampler3D
#else
#define SAMPLER sampler2DArray
#endif

uniform SAMPLER colors, marked;
uniform ivec2 size;
uniform int cell;
uniform vec4 placement; // the cell's top left as a gl_FragCoord, and how many texels a pixel spans
uniform bool starts_at_top, is_srgb, is_opaque, is_chequered, is_premultiplied;
uniform int channel; // negative for all
uniform vec2 range;  // black and white
uniform float tolerance;
uniform vec3 flaw_colors[4];

out vec4 result;

const int MOST_SAMPLES = 4, MOST_SEARCHED = 32; // along each side of a pixel
const int HEALTHY = 4;

vec4 fetch(SAMPLER source, ivec2 at) {
  at = clamp(at, ivec2(0), size - 1);
  if (!starts_at_top) at.y = size.y - 1 - at.y;
#if SHAPE == 0
  return texelFetch(source, at, 0);
#elif SHAPE == 1
  vec2 st = (vec2(at) + 0.5) / vec2(size) * 2.0 - 1.0;
  float side = cell % 2 == 0 ? 1.0 : -1.0;
  vec3 direction = cell < 2   ? vec3(side, -st.y, -side * st.x)
                   : cell < 4 ? vec3(st.x, side, side * st.y)
                              : vec3(side * st.x, -st.y, side);
  return textureLod(source, direction, 0.0);
#else
  return texelFetch(source, ivec3(at, cell), 0);
#endif
}

// These go by the bits, since a driver may assume that no float is NaN.
uvec4 magnitudes(vec4 value) { return floatBitsToUint(value) & 0x7FFFFFFFu; }
bvec4 nans(vec4 value) { return greaterThan(magnitudes(value), uvec4(0x7F800000u)); }

int flaw_of(vec4 value) {
  if (any(nans(value))) return 0;
  if (any(equal(magnitudes(value), uvec4(0x7F800000u)))) return 1;
  if (any(lessThan(value, vec4(-tolerance)))) return 2;
  return any(greaterThan(value, vec4(1.0 + tolerance))) ? 3 : HEALTHY;
}

vec3 look(vec4 value, vec3 backdrop) {
  value = mix(value, vec4(0.0), nans(value));
  if (is_srgb)
    value.rgb = mix(1.055 * pow(value.rgb, vec3(1.0 / 2.4)) - 0.055, 12.92 * value.rgb,
                    lessThan(value.rgb, vec3(0.0031308)));
  vec4 shown = clamp((value - range.x) / (range.y - range.x), 0.0, 1.0);
  if (channel >= 0) return vec3(shown[channel]);
  float alpha = is_opaque ? 1.0 : clamp(value.a, 0.0, 1.0);
  return shown.rgb * (is_premultiplied ? 1.0 : alpha) + backdrop * (1.0 - alpha);
}

void main() {
  vec2 span = placement.zw, middle = (gl_FragCoord.xy - placement.xy) * vec2(span.x, -span.y);
  vec2 corner = middle - span / 2.0;
  ivec2 texels = max(ivec2(ceil(span - 0.01)), 1), samples = min(texels, MOST_SAMPLES);
  ivec2 square = ivec2(gl_FragCoord.xy) / 8;
  vec3 backdrop = vec3(is_chequered && (square.x + square.y) % 2 == 1 ? 0.14 : 0.09), sum = vec3(0.0);
  for (int i = 0; i < samples.x * samples.y; i++) {
    vec2 at = corner + (vec2(i % samples.x, i / samples.x) + 0.5) * span / vec2(samples);
    sum += look(fetch(colors, ivec2(floor(at))), backdrop);
  }
  result = vec4(sum / float(samples.x * samples.y), 1.0);
#if MARKS
  // Every texel under the pixel is looked at, so that shrinking loses no lone flaw.
  bvec2 shrinks = greaterThan(span, vec2(1.0));
  ivec2 first = ivec2(floor(mix(middle, corner + 0.5, shrinks)));
  ivec2 searched = min(ivec2(ceil(span)), MOST_SEARCHED);
  int flaw = HEALTHY;
  for (int i = 0; i < searched.x * searched.y; i++)
    flaw = min(flaw, flaw_of(fetch(marked, first + ivec2(i % searched.x, i / searched.x))));
  result.rgb = flaw == HEALTHY ? vec3(dot(result.rgb, vec3(0.15, 0.3, 0.05))) : flaw_colors[min(flaw, 3)];
#endif
}
