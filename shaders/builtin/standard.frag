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
#elif defined(TEXTURED)
varying vec2 v_uv;
#define UV v_uv
#endif
#ifdef LIT
varying vec3 v_normal;
varying vec3 v_position;
#endif

uniform sampler2D u_texture;
uniform bool luster_texture_premultiplied;

uniform vec3 luster_light_direction;
uniform vec3 luster_light_color;
uniform vec3 luster_light_ambient;
uniform float luster_handedness;

void main() {
  vec4 color = TINT;
#ifdef TEXTURED
  if (luster_texture_premultiplied) color.rgb *= color.a;
  color *= texture2D(u_texture, UV);
#endif
#ifdef LIT
  // Light the side that is seen, however the model is wound.
  vec3 seen = cross(dFdx(v_position), dFdy(v_position)) * luster_handedness;
  vec3 normal = normalize(dot(v_normal, seen) < 0.0 ? -v_normal : v_normal);
  color.rgb *= luster_light_ambient + luster_light_color * max(dot(normal, -luster_light_direction), 0.0);
#endif
#ifdef CUT_OUT
  if (color.a <= 0.0) discard;
#endif
  gl_FragColor = color;
}
