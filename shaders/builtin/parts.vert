// Parts of a sheet. luster_part holds the coordinates of the centres of a part's outermost texels.
in vec4 a_position;
in vec2 a_uv;
in vec4 a_color;
in vec4 luster_part;

uniform mat4 u_mvp;
uniform vec4 luster_color;

out vec2 v_uv;
out vec4 v_color;
flat out vec4 luster_bounds;

void main() {
  v_uv = a_uv;
  v_color = a_color * luster_color;
  luster_bounds = luster_part;
  gl_Position = u_mvp * a_position;
}
