// Turns points, lines or the edges of triangles into quads, since drivers cap their widths differently.
// Luster defines luster_corners, and luster_carry, which passes the varyings on. The
// user's names are declared after this text, so they can hide none of the names in it.
#if luster_corners == 1
layout(points) in;
#elif luster_corners == 2
layout(lines) in;
#else
layout(triangles) in;
#endif
layout(triangle_strip, max_vertices = luster_max_vertices) out;

// The viewport's size and the width, in pixels.
uniform vec3 luster_wide;
out vec2 luster_point_coord;

void luster_carry(int corner, int other, float share);

// The vertex lies a share of the way from one corner to the other. The offset is in half widths.
void luster_emit(int corner, int other, float share, vec2 offset) {
  luster_carry(corner, other, share);
  vec4 position = mix(gl_in[corner].gl_Position, gl_in[other].gl_Position, share);
  gl_Position = position + vec4(offset * luster_wide.z / luster_wide.xy * position.w, 0.0, 0.0);
  gl_PrimitiveID = gl_PrimitiveIDIn;
  luster_point_coord = 0.5 + vec2(0.5, -0.5) * offset;
  EmitVertex();
}

#if luster_corners == 1
void main() {
  luster_emit(0, 0, 0.0, vec2(-1.0, 1.0));
  luster_emit(0, 0, 0.0, vec2(-1.0, -1.0));
  luster_emit(0, 0, 0.0, vec2(1.0, 1.0));
  luster_emit(0, 0, 0.0, vec2(1.0, -1.0));
}
#else
// The quad is wound anticlockwise where `winding` is 1.
void luster_edge(int from, int to, float winding) {
  vec4 a = gl_in[from].gl_Position, b = gl_in[to].gl_Position;
  vec2 along = (b.xy * a.w - a.xy * b.w) * luster_wide.xy;
  float longest = max(abs(along.x), abs(along.y));
  if (!(longest > 0.0)) return;
  vec2 left = winding * normalize(vec2(-along.y, along.x) / longest);
  // An end behind the near plane is moved up to it, or the quad would be twisted.
  float start = a.z + a.w, end = b.z + b.w;
  if (start < 0.0 && end < 0.0) return;
  float from_cut = start < 0.0 ? start / (start - end) : 0.0, to_cut = end < 0.0 ? end / (end - start) : 0.0;
  luster_emit(from, to, from_cut, left);
  luster_emit(from, to, from_cut, -left);
  luster_emit(to, from, to_cut, left);
  luster_emit(to, from, to_cut, -left);
  EndPrimitive();
}

void main() {
#if luster_corners == 2
  luster_edge(0, 1, 1.0);
#else
  // The edges face the way that their triangle does, and so are culled with it.
  mat3 corners = mat3(gl_in[0].gl_Position.xyw, gl_in[1].gl_Position.xyw, gl_in[2].gl_Position.xyw);
  float winding = determinant(corners) < 0.0 ? -1.0 : 1.0;
  luster_edge(0, 1, winding);
  luster_edge(1, 2, winding);
  luster_edge(2, 0, winding);
#endif
}
#endif
