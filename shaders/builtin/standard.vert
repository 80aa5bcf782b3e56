// The vertex shader of everything that has none of its own.
attribute vec4 a_position;
attribute vec2 a_uv;
attribute vec4 a_color;
attribute vec3 a_normal;
attribute vec4 luster_part; // for a part of a sheet, the centres of its outermost texels

uniform mat4 u_model;
uniform mat4 u_mvp;
// These have private names, since a fragment shader may declare the public ones with another type.
uniform mat3 luster_normal_matrix;
uniform vec4 luster_color;

varying vec2 v_uv;
varying vec4 v_color;
varying vec3 v_normal;
varying vec3 v_position;
varying vec4 luster_bounds;

void main() {
  v_uv = a_uv;
  luster_bounds = luster_part;
  v_color = a_color * luster_color;
  v_normal = normalize(luster_normal_matrix * a_normal);
  v_position = (u_model * a_position).xyz;
  gl_Position = u_mvp * a_position;
}
