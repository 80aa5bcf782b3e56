// Gives each map its own coordinates: the base repeats, and the light moves. OpenGL ES 2.0 style.
uniform mat4 u_mvp;
uniform vec2 u_tiles;
uniform mat4 u_light_matrix;

attribute vec4 a_position;
attribute vec2 a_coordinate;

varying vec2 v_base;
varying vec2 v_light;

void main() {
  vec2 on_wall = (a_coordinate - 0.5) * u_tiles;
  v_base = on_wall;
  v_light = (u_light_matrix * vec4(on_wall, 0.0, 1.0)).xy + 0.5;
  gl_Position = u_mvp * a_position;
}
