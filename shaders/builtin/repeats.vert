// A run of draws of one mesh, as instances that each bring their model matrix and colour.
attribute vec4 a_position;
attribute vec2 a_uv;
attribute vec4 a_color;
attribute vec3 a_normal;
attribute mat4 luster_placement;
attribute vec4 luster_tint;

uniform mat4 u_mvp;

varying vec2 v_uv;
varying vec4 v_color;
varying vec3 v_normal;
varying vec3 v_position;

void main() {
  vec3 x = luster_placement[0].xyz, y = luster_placement[1].xyz, z = luster_placement[2].xyz;
  float size = max(max(length(x), length(y)), length(z)); // keeps the products in range
  x /= size, y /= size, z /= size;
  vec4 world = luster_placement * a_position;
  v_uv = a_uv;
  v_color = a_color * luster_tint;
  v_normal = normalize(mat3(cross(y, z), cross(z, x), cross(x, y)) * a_normal);
  v_position = world.xyz;
  gl_Position = u_mvp * world;
}
