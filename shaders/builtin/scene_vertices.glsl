// Morphs and skins a vertex ahead of any vertex shader, and works out what a material needs of it.
in vec4 luster_user_a_position, luster_user_a_tangent, luster_user_a_color, luster_user_a_uv, luster_user_a_uv2;
in vec3 luster_user_a_normal;
uniform mat4 luster_placing;
uniform mat3 luster_normal_placing;
uniform vec4 luster_paint;

vec4 luster_a_position, luster_a_normal, luster_a_tangent, luster_a_color, luster_a_uv, luster_a_texcoord, luster_a_uv2;
vec4 luster_rest, luster_world_position, luster_world_normal, luster_world_tangent, luster_tinted, luster_linear_color;

#ifdef luster_is_posed
in vec3 luster_bind_position, luster_bind_normal;
in vec4 luster_bind_tangent, luster_joints, luster_weights;
in vec2 luster_shifts;
// The first has three rows for each joint, and then the weights of the morph targets.
uniform sampler2D luster_pose, luster_shift_list;
uniform ivec2 luster_pose_places; // of the joints, and of the weights

vec4 luster_item(sampler2D list, int index) { return texelFetch(list, ivec2(index & 1023, index >> 10), 0); }

void luster_take_pose() {
  vec3 position = luster_bind_position, normal = luster_bind_normal, tangent = luster_bind_tangent.xyz;
#ifdef luster_is_morphed
  for (int at = 3 * int(luster_shifts.x); at < 3 * int(luster_shifts.x + luster_shifts.y); at += 3) {
    vec4 shift = luster_item(luster_shift_list, at);
    float weight = luster_item(luster_pose, luster_pose_places.y + int(shift.w)).x;
    position += weight * shift.xyz;
    normal += weight * luster_item(luster_shift_list, at + 1).xyz;
    tangent += weight * luster_item(luster_shift_list, at + 2).xyz;
  }
#endif
  mat3x4 rows = mat3x4(0.0);
  for (int i = 0; i < 4; i++) {
    int at = luster_pose_places.x + 3 * int(luster_joints[i]);
    rows += luster_weights[i] * mat3x4(luster_item(luster_pose, at), luster_item(luster_pose, at + 1),
                                       luster_item(luster_pose, at + 2));
  }
  mat3 m = transpose(mat3(rows));
  m /= max(max(length(m[0]), length(m[1])), max(length(m[2]), 1e-30));
  float handedness = determinant(m) < 0.0 ? -1.0 : 1.0;
  luster_a_position = vec4(vec4(position, 1.0) * rows, 1.0);
  luster_a_normal.xyz = normalize(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * normal * handedness + 1e-15);
  luster_a_tangent = vec4(m * tangent, luster_bind_tangent.w * handedness);
}
#endif

void luster_generate() {
  luster_rest = luster_a_position = luster_user_a_position;
  luster_a_normal = vec4(luster_user_a_normal, 0.0);
  luster_a_tangent = luster_user_a_tangent;
  luster_a_uv = luster_a_texcoord = luster_user_a_uv;
  luster_a_uv2 = luster_user_a_uv2;
  luster_a_color = luster_user_a_color;
#ifdef luster_is_posed
  luster_take_pose();
#endif
  luster_world_position = luster_placing * luster_a_position;
  luster_world_normal = vec4(normalize(luster_normal_placing * luster_a_normal.xyz), 0.0);
  vec3 tangent = mat3(luster_placing) * luster_a_tangent.xyz;
  luster_world_tangent = vec4(tangent / max(length(tangent), 1e-30),
                              determinant(mat3(luster_placing)) < 0.0 ? -luster_a_tangent.w : luster_a_tangent.w);
#ifdef luster_has_colors
  vec4 color = luster_a_color;
#else
  vec4 color = vec4(1.0);
#endif
  luster_tinted = color * luster_paint;
  vec3 curve = pow((abs(color.rgb) + 0.055) / 1.055, vec3(2.4));
  luster_linear_color = vec4(mix(color.rgb / 12.92, curve, step(0.04045, color.rgb)), color.a);
}
