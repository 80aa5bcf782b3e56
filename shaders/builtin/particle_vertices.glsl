// Works out a particle's vertex from the system's fields, ahead of any vertex shader. Macros say what is drawn.
uniform sampler2D luster_places, luster_motions, luster_seeds, luster_colors, luster_sizes, luster_trails, luster_order;
uniform mat4 luster_mvp;
uniform vec3 luster_right, luster_up; // one unit across the screen and up it, in model space
uniform vec4 luster_screen;           // its width and height, the pixels in a unit at w = 1, and the sign of y
uniform vec4 luster_turning;          // the least and most rotation, and spin
uniform vec4 luster_shape;            // the least and most scale, the stretch, and the system's dimensions
uniform vec4 luster_sheet;            // its columns and rows, and its size in texels
uniform vec3 luster_trail;            // its seconds, the newest layer, and the segments that are drawn
uniform float luster_least_pixels;

in vec4 luster_user_a_color;
#ifdef luster_draws_meshes
in vec4 luster_user_a_position;
in vec3 luster_user_a_normal;
in vec2 luster_user_a_uv;
#endif
#ifdef luster_draws_squares
uniform vec4 luster_color;
#endif

vec4 luster_a_position, luster_a_uv, luster_a_texcoord, luster_a_color, luster_a_normal, luster_a_age, luster_a_seed,
    luster_a_size, luster_luster_part;

// The corners of two triangles.
vec2 luster_corner() { return vec2((ivec2(22, 52) >> gl_VertexID % 6) & 1); }

// The way that a step from a point goes on screen, or zeros.
vec2 luster_heading(vec3 point, vec3 change) {
  vec4 clip = luster_mvp * vec4(point, 1.0), along = luster_mvp * vec4(change, 0.0);
  vec2 heading = (along.xy * clip.w - clip.xy * along.w) * luster_screen.xy;
  return dot(heading, heading) > 1e-24 ? normalize(heading) : vec2(0.0);
}

vec3 luster_on_screen(vec2 offset) { return luster_right * offset.x + luster_up * offset.y; }

// Anything thinner than a pixel is drawn that wide, and fainter by what is returned.
float luster_widen(vec3 point, inout float size) {
  float least = luster_least_pixels * (luster_mvp * vec4(point, 1.0)).w / luster_screen.z, own = size;
  size = max(size, least);
  return own < least ? own / least : 1.0;
}

// A flipbook plays row by row from the top left.
void luster_show_frame(vec2 uv, float share) {
  vec2 cells = luster_sheet.xy;
  int frame = min(int(share * cells.x * cells.y), int(cells.x * cells.y) - 1), row = frame / int(cells.x);
  vec2 cell = vec2(frame - row * int(cells.x), int(cells.y) - 1 - row), half_texel = 0.5 / luster_sheet.zw;
  luster_a_uv = luster_a_texcoord = vec4((cell + uv) / cells, 0.0, 1.0);
  luster_luster_part = cells == vec2(1.0) ? vec4(-1e30, -1e30, 1e30, 1e30)
                                          : vec4(cell / cells + half_texel, (cell + 1.0) / cells - half_texel);
}

#ifdef luster_draws_trails
// Point 0 is the particle, and the rest go back in time. w becomes the seconds behind it.
vec4 luster_trail_point(int point, ivec2 texel, vec4 place, float rate) {
  int layer = (int(luster_trail.y) + 33 - clamp(point, 1, 32)) & 31;
  vec4 then = point <= 0 ? place : texelFetch(luster_trails, texel + ivec2(0, layer * textureSize(luster_places, 0).y), 0);
  return vec4(then.xyz, (place.w - then.w) / rate);
}

float luster_pace(vec4 from, vec4 to) { return distance(from.xyz, to.xyz) / max(to.w - from.w, 1e-6); }

// Returns false for a segment past the trail's end, or one in which a rule has made the particle jump.
bool luster_lay_trail(ivec2 texel, vec4 place, vec4 motion, float size) {
  int segment = gl_VertexID / 6 % int(luster_trail.z);
  vec2 corner = luster_corner();
  vec4 newer = luster_trail_point(segment - 1, texel, place, motion.w), first = luster_trail_point(segment, texel, place, motion.w);
  vec4 second = luster_trail_point(segment + 1, texel, place, motion.w), older = luster_trail_point(segment + 2, texel, place, motion.w);
  float span = min(luster_trail.x, place.w / motion.w);
  vec4 point = corner.x > 0.0 ? first : mix(first, second, min((span - first.w) / max(second.w - first.w, 1e-9), 1.0));
  vec2 own = luster_heading(point.xyz, first.xyz - second.xyz);
  vec2 beside = luster_heading(point.xyz, corner.x > 0.0 ? newer.xyz - first.xyz : second.xyz - older.xyz);
  vec2 heading = dot(own, beside) > 0.0 ? normalize(own + beside) : own;
  luster_a_color.a *= luster_widen(point.xyz, size);
  size *= max(1.0 - point.w / span, 0.0);
  luster_a_position.xyz = point.xyz + luster_on_screen(vec2(-heading.y, heading.x)) * size * (corner.y - 0.5);
  luster_a_age.x = max(place.w - point.w * motion.w, 0.0);
  luster_show_frame(vec2(0.5, corner.y), place.w);
  float usual = max(length(motion.xyz), max(luster_pace(newer, first), luster_pace(second, older)));
  return first.w < span && luster_pace(first, second) <= 8.0 * usual;
}
#endif

#ifdef luster_draws_meshes
// In 2D it turns about z. In 3D it keeps upright, and then rolls.
void luster_lay_mesh(vec4 place, vec3 velocity, float size, float turn) {
  vec3 x = length(velocity) > 1e-18 ? normalize(velocity) : vec3(1.0, 0.0, 0.0);
  vec3 z = luster_shape.w == 2.0 || length(x.xz) < 1e-6 ? vec3(0.0, 0.0, 1.0) : normalize(vec3(-x.z, 0.0, x.x)), y = cross(z, x);
  float cosine = cos(turn), sine = sin(turn);
  mat3 axes = luster_shape.w == 2.0 ? mat3(x * cosine + y * sine, y * cosine - x * sine, z)
                                    : mat3(x, y * cosine + z * sine, z * cosine - y * sine);
  vec3 sizes = vec3(size + length(velocity) * luster_shape.z, size, size);
  luster_a_position.xyz = place.xyz + axes * (luster_user_a_position.xyz * sizes);
  luster_a_normal.xyz = axes * (luster_user_a_normal * vec3(size / max(sizes.x, 1e-30), 1.0, 1.0));
  luster_show_frame(luster_user_a_uv, place.w);
}
#endif

// A stretched one reaches back along its motion, with the right of its texture in front.
void luster_lay_quad(vec4 place, vec3 velocity, float size, float turn) {
  vec2 corner = luster_corner(), heading = luster_shape.z > 0.0 ? luster_heading(place.xyz, velocity) : vec2(0.0);
  if (heading == vec2(0.0)) heading = vec2(cos(turn), sin(turn) * luster_screen.w);
  float faintness = luster_widen(place.xyz, size);
  luster_a_color.a *= luster_shape.z > 0.0 ? faintness : faintness * faintness;
  luster_a_position.xyz = place.xyz - velocity * luster_shape.z * (1.0 - corner.x) +
                          luster_on_screen(mat2(heading, -heading.y, heading.x) * (corner - 0.5)) * size;
  luster_show_frame(corner, place.w);
}

void luster_generate() {
#if defined(luster_draws_quads)
  int slot = gl_VertexID / 6;
#elif defined(luster_draws_trails)
  int slot = gl_VertexID / 6 / int(luster_trail.z);
#elif defined(luster_draws_meshes)
  int slot = gl_InstanceID;
#else
  int slot = gl_VertexID;
#endif
#ifdef luster_has_order
  slot = int(texelFetch(luster_order, luster_texel_of(slot), 0).x);
#endif
  ivec2 texel = luster_texel_of(slot);
  vec4 place = texelFetch(luster_places, texel, 0), motion = texelFetch(luster_motions, texel, 0);
  float seed = texelFetch(luster_seeds, texel, 0).x, size = luster_ramp_size(place.w);
  vec4 color = luster_ramp_color(place.w);
#ifdef luster_has_colors
  color += texelFetch(luster_colors, texel, 0);
#endif
#ifdef luster_has_sizes
  size += texelFetch(luster_sizes, texel, 0).x;
#endif
  size = max(size, 0.0) * mix(luster_shape.x, luster_shape.y, seed);
  // The seed's lower bits are random numbers of their own.
  float turn = mix(luster_turning.x, luster_turning.y, fract(seed * 256.0)) +
               mix(luster_turning.z, luster_turning.w, fract(seed * 65536.0)) * place.w / motion.w;
  luster_a_position = vec4(place.xyz, 1.0);
  luster_a_color = luster_user_a_color * color;
  luster_a_normal = vec4(0.0, 0.0, 1.0, 0.0);
  luster_a_uv = luster_a_texcoord = vec4(0.0, 0.0, 0.0, 1.0);
  luster_luster_part = vec4(-1e30, -1e30, 1e30, 1e30);
  luster_a_age = vec4(place.w, 0.0, 0.0, 1.0);
  luster_a_seed = vec4(seed, 0.0, 0.0, 1.0);
  luster_a_size = vec4(size, 0.0, 0.0, 1.0);
  bool shows = place.w < 1.0;
#if defined(luster_draws_quads)
  luster_lay_quad(place, motion.xyz, size, turn);
#elif defined(luster_draws_trails)
  shows = luster_lay_trail(texel, place, motion, size) && shows;
#elif defined(luster_draws_meshes)
  luster_lay_mesh(place, motion.xyz, size, turn);
#elif defined(luster_draws_squares)
  float pixels = size * luster_screen.z / (luster_mvp * luster_a_position).w;
  luster_a_color *= luster_color * vec4(1.0, 1.0, 1.0, min(pixels * pixels, 1.0));
  luster_a_position.w = max(pixels, 1.0);
#endif
  if (!shows) luster_a_position = vec4(1e18, 1e18, 1e18, 1.0);
}
