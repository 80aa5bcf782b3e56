// Does the work of wide.geom where there is no geometry stage. Each vertex of a quad runs the user's shader for
// every corner of its shape, and last for its own. Luster defines luster_corners, and luster_run, which loads
// the attributes and calls that shader. The user's names are declared after this text.

// The viewport's size and the width, in pixels.
uniform vec3 luster_wide;
uniform usampler2D luster_vertices;
// Where the vertices and the instances start in that, the texels of each, and a bit for each that is an instance's.
uniform ivec4 luster_places;
out vec2 luster_point_coord;
int luster_vertex;

void luster_run();

uvec4 luster_texel(int at) {
  int width = textureSize(luster_vertices, 0).x;
  return texelFetch(luster_vertices, ivec2(at % width, at / width), 0);
}

uvec4 luster_words(int location) {
  bool of_instance = (luster_places.w >> location & 1) != 0;
  int item = of_instance ? gl_InstanceID : luster_vertex;
  return luster_texel((of_instance ? luster_places.y : luster_places.x) + item * luster_places.z + location);
}

vec4 luster_floats(int location) { return uintBitsToFloat(luster_words(location)); }

vec4 luster_position_of(uint vertex) {
  luster_vertex = int(vertex);
  luster_run();
  return gl_Position;
}

void main() {
  const int edges = luster_corners == 3 ? 3 : 1;
  int quad = gl_VertexID / 6, place = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
  uvec4 shape = luster_texel(quad / edges);
#if luster_corners == 1
  vec4 own = luster_position_of(shape.x);
  vec2 offset = vec2(place < 2 ? -1.0 : 1.0, place % 2 == 0 ? 1.0 : -1.0);
#else
  int from = quad % edges, to = (from + 1) % luster_corners;
  vec4 third = luster_corners == 3 ? luster_position_of(shape[(to + 1) % 3]) : vec4(0.0);
  vec4 other = luster_position_of(shape[place < 2 ? to : from]);
  vec4 own = luster_position_of(shape[place < 2 ? from : to]);
  vec4 a = place < 2 ? own : other, b = place < 2 ? other : own;
  // The edges face the way that their triangle does, and so are culled with it.
  float winding = determinant(mat3(a.xyw, b.xyw, third.xyw)) < 0.0 ? -1.0 : 1.0;
  vec2 along = (b.xy * a.w - a.xy * b.w) * luster_wide.xy;
  float longest = max(abs(along.x), abs(along.y));
  vec2 left = longest > 0.0 ? winding * normalize(vec2(-along.y, along.x) / longest) : vec2(0.0);
  vec2 offset = place % 2 == 0 ? left : -left;
  // An end behind the near plane is moved up to it, or the quad would be twisted.
  float start = own.z + own.w, end = other.z + other.w;
  if (start < 0.0 && end >= 0.0) own = mix(own, other, start / (start - end));
#endif
  gl_Position = own + vec4(offset * luster_wide.z / luster_wide.xy * own.w, 0.0, 0.0);
  luster_point_coord = 0.5 + vec2(0.5, -0.5) * offset;
}
