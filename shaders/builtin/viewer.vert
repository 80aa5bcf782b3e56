// The vertex shader of a glslViewer or Sandbox pass that has none of its own. The adapter defines the macro
// luster_type_NAME as the type with which the fragment shader declares each varying.
attribute vec4 a_position;
attribute vec2 a_uv;
attribute vec4 a_color;
attribute vec3 a_normal;

uniform mat4 u_mvp;
// These have private names, since a fragment shader may declare the public ones with another type.
uniform mat4 luster_model;
uniform mat3 luster_normal_matrix;
uniform vec4 luster_color;
uniform vec2 luster_surface_size;

varying luster_type_v_uv v_uv;
varying luster_type_v_texcoord v_texcoord;
varying luster_type_v_color v_color;
varying luster_type_v_normal v_normal;
varying luster_type_v_position v_position;
#ifdef luster_type_v_lightCoord
varying luster_type_v_lightCoord v_lightCoord;
#endif
#ifdef luster_type_surfacePosition
varying luster_type_surfacePosition surfacePosition;
#endif

void main() {
  v_uv = luster_type_v_uv(vec4(a_uv, 0.0, 1.0));
  v_texcoord = luster_type_v_texcoord(vec4(a_uv, 0.0, 1.0));
  v_color = luster_type_v_color(a_color * luster_color);
  v_normal = luster_type_v_normal(vec4(normalize(luster_normal_matrix * a_normal), 0.0));
  v_position = luster_type_v_position(luster_model * a_position);
#ifdef luster_type_v_lightCoord
  v_lightCoord = luster_type_v_lightCoord(vec4(0.5, 0.5, 0.0, 1.0)); // in front of any shadow
#endif
#ifdef luster_type_surfacePosition
  surfacePosition = luster_type_surfacePosition(vec4((a_uv - 0.5) * luster_surface_size, 0.0, 1.0));
#endif
  gl_Position = u_mvp * a_position;
}
