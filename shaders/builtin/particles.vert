// Particles as point sprites. a_position.w runs from 0 to 1 over a life.
attribute vec4 a_position;

uniform mat4 u_mvp;
uniform vec4 u_color;
uniform vec4 luster_color_stops[16];
uniform float luster_size_stops[16];
uniform vec2 luster_last_stops;
uniform float pixels_per_unit;
uniform float nearest; // those nearer than this may be too large for points, and are drawn as quads

varying vec4 v_color;
#ifdef DOTS
uniform float margin; // where samples cannot be ignored, a point must cover the whole of each pixel that it lights
varying vec2 luster_dot;
#endif

void main() {
  vec2 at = a_position.w * luster_last_stops;
  ivec2 stop = ivec2(at), next = ivec2(min(at + 1.0, luster_last_stops));
  gl_Position = u_mvp * vec4(a_position.xyz, 1.0);
  float size = mix(luster_size_stops[stop.y], luster_size_stops[next.y], fract(at.y)) * pixels_per_unit / gl_Position.w;
  v_color = u_color * mix(luster_color_stops[stop.x], luster_color_stops[next.x], fract(at.x));
#ifdef DOTS
  // This follows the dot's texture, which fades over 3 of its 64 texels, and which filtering softens further. A
  // fade adds light, which the radius gives back.
  float fade = max(size * 3.0 / 64.0, clamp(0.4 * size, 1.0, 1.5)), radius = size * 30.5 / 64.0, square = radius * radius;
  v_color.a *= min(3.0 * square / (fade * fade), 1.0);
  float across = 2.0 * sqrt(max(square - fade * fade / 12.0, fade * fade / 4.0)) + fade;
  gl_PointSize = across + margin;
  luster_dot = vec2(0.5 * across, gl_PointSize) / fade;
#else
  v_color.a *= min(size * size, 1.0); // a point covers a whole pixel at least
  gl_PointSize = max(size, 1.0);
#endif
  if (gl_Position.w < nearest) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
}
