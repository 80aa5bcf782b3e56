// Particles as point sprites. a_position.w runs from 0 to 1 over a life.
attribute vec4 a_position;

uniform mat4 u_mvp;
uniform vec4 u_color;
uniform vec4 colors[16];
uniform float sizes[16];
uniform vec2 last_stops; // of the colours, and of the sizes
uniform float pixels_per_unit;
uniform float nearest; // those nearer than this may be too large for points, and are drawn as quads

varying vec4 v_color;

void main() {
  vec2 at = a_position.w * last_stops;
  ivec2 stop = ivec2(at), next = ivec2(min(at + 1.0, last_stops));
  gl_Position = u_mvp * vec4(a_position.xyz, 1.0);
  float size = mix(sizes[stop.y], sizes[next.y], fract(at.y)) * pixels_per_unit / gl_Position.w;
  v_color = u_color * mix(colors[stop.x], colors[next.x], fract(at.x));
  v_color.a *= min(size * size, 1.0); // a point covers a whole pixel at least
  gl_PointSize = max(size, 1.0);
  if (gl_Position.w < nearest) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
}
