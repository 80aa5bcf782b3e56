// Small upright squares, as points. a_position.w is the side in pixels.
attribute vec4 a_position;
attribute vec4 a_color;

uniform mat4 u_mvp;

varying vec4 v_color;

void main() {
  v_color = a_color;
  gl_PointSize = a_position.w;
  gl_Position = u_mvp * vec4(a_position.xyz, 1.0);
}
