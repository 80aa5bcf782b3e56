// The fragment shader in use when a sketch sets none. Macros select its variants.
#ifdef PLAIN_COLOR
uniform vec4 luster_color;
#define TINT luster_color
#else
varying vec4 v_color;
#define TINT v_color
#endif
#ifdef SQUARES
#define UV vec2(gl_PointCoord.x, 1.0 - gl_PointCoord.y)
#elif defined(TEXTURED) || defined(DISCS)
varying vec2 v_uv;
#define UV v_uv
#endif
#ifdef LIT
varying vec3 v_normal;
varying vec3 v_position;
#endif

uniform sampler2D u_texture;
uniform bool luster_texture_premultiplied;
uniform bool luster_texture_weighted;
uniform int luster_cuts_out; // 1 for straight colour, and 2 for premultiplied

uniform vec3 luster_light_direction;
uniform vec3 luster_light_color;
uniform vec3 luster_light_ambient;
uniform float luster_handedness;

#ifdef PARTS
varying vec4 luster_bounds;
#endif

#ifdef MIPMAPPED_PARTS
// The centres of a level's outermost texels that hold nothing but the part. Where the size does not halve
// evenly, a texel takes in a little of its neighbours.
vec4 bounds_at(float level) {
  vec2 full = vec2(textureSize(u_texture, 0)), size = max(floor(full / exp2(level) + 1e-3), 1.0);
  vec2 slack = 0.5 * step(0.5, abs(full - size * exp2(level))) - 4e-3;
  vec2 low = ceil((luster_bounds.xy - 0.5 / full) * size + slack);
  vec2 high = floor((luster_bounds.zw + 0.5 / full) * size - slack);
  return vec4(low + 0.5, high - 0.5) / size.xyxy;
}

vec4 texel() {
  vec2 full = vec2(textureSize(u_texture, 0)), sides = (luster_bounds.zw - luster_bounds.xy) * full + 1.0;
  float wanted = log2(max(max(length(dFdx(v_uv) * full), length(dFdy(v_uv) * full)), 1.0));
  float last = floor(log2(min(sides.x, sides.y)) + 1e-3);
  for (; last > 0.0; last--) {
    vec4 bounds = bounds_at(last);
    if (all(lessThanEqual(bounds.xy, bounds.zw))) break;
  }
  float fine = min(floor(wanted), last), coarse = min(fine + 1.0, last);
  vec4 near = bounds_at(fine), far = bounds_at(coarse);
  return mix(textureLod(u_texture, clamp(v_uv, near.xy, near.zw), fine),
             textureLod(u_texture, clamp(v_uv, far.xy, far.zw), coarse), fract(wanted));
}
#elif defined(PARTS)
// Filtering, and a pixel that is only partly covered, would both reach the part's neighbours.
vec4 texel() { return texture2D(u_texture, clamp(v_uv, luster_bounds.xy, luster_bounds.zw)); }
#elif defined(TEXTURED)
vec4 texel() { return texture2D(u_texture, UV); }
#endif

#ifdef DISCS
uniform bool luster_is_unblended; // so an edge cannot fade

// The share of the pixel that lies inside the disc.
float coverage() {
  vec2 at = v_uv / DISCS; // the macro is their radius
#ifdef SMOOTH
  float reach = length(at), slope = length(vec2(dot(at, dFdx(at)), dot(at, dFdy(at))));
  float share = reach < 0.1 ? 1.0 : min((1.0 - reach) * reach / slope + 0.5, 1.0);
  return luster_is_unblended ? step(0.5, share) : share;
#else
  return step(dot(at, at), 1.0);
#endif
}
#elif defined(DOTS)
varying vec2 luster_dot; // how opaque the middle would be, and how fast that falls towards the point's edge

float coverage() { return min(luster_dot.x - luster_dot.y * length(gl_PointCoord - 0.5), 1.0); }
#endif

void main() {
  vec4 color = TINT;
#if defined(DISCS) || defined(DOTS)
  float covered = coverage();
  if (covered <= 0.0) discard;
  color.a *= covered;
#endif
#ifdef TEXTURED
  if (luster_texture_premultiplied) color.rgb *= color.a;
  vec4 sampled = texel();
  if (luster_texture_weighted && sampled.a != 0.0) sampled.rgb /= sampled.a;
  color *= sampled;
#endif
#ifdef LIT
  // Light the side that is seen, however the model is wound.
  vec3 seen = cross(dFdx(v_position), dFdy(v_position)) * luster_handedness;
  vec3 normal = normalize(dot(v_normal, seen) < 0.0 ? -v_normal : v_normal);
  color.rgb *= luster_light_ambient + luster_light_color * max(dot(normal, -luster_light_direction), 0.0);
#endif
#if defined(TEXTURED) && !defined(NO_CUT_OUT)
  // Premultiplied colour with no alpha is light, which shows.
  vec4 shown = luster_cuts_out == 2 ? color : color.aaaa;
  if (luster_cuts_out != 0 && all(lessThan(shown, vec4(0.5 / 255.0)))) discard;
#endif
  gl_FragColor = color;
}
