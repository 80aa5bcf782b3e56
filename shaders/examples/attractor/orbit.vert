// Any point that is folded often enough lands on the attractor. The length of its last hop picks its colour.
attribute vec2 a_position;
uniform mat4 u_mvp;
uniform vec4 u_shape;
uniform bool u_de_jong;
uniform vec3 u_slow, u_middle, u_fast;
varying vec4 v_color;

vec2 fold(vec2 at) {
  vec4 s = u_shape;
  if (u_de_jong) return sin(s.xz * at.yx) - cos(s.yw * at);
  return sin(s.xy * at.yx) + s.zw * cos(s.xy * at);
}

void main() {
  vec2 at = a_position, reach = u_de_jong ? vec2(2.0) : 1.0 + abs(u_shape.zw);
  for (int i = 0; i < 9; i++) at = fold(at);
  vec2 next = fold(at);
  float hop = length((next - at) / reach);
  v_color = vec4(mix(mix(u_slow, u_middle, smoothstep(0.3, 0.9, hop)), u_fast, smoothstep(0.9, 1.5, hop)), 1.0);
  gl_Position = u_mvp * vec4(next / reach, 0.0, 1.0);
}
