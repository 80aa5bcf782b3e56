// Fades a particle as it nears the geometry behind it.
uniform sampler2D luster_scene_depth;
uniform vec4 luster_depth_terms; // the projection's four that depth depends on
uniform float luster_softness;
uniform int luster_soft_form;

float luster_distance_at(float depth) {
  vec4 terms = luster_depth_terms;
  return (terms.z - (2.0 * depth - 1.0) * terms.w) / (terms.x - (2.0 * depth - 1.0) * terms.y);
}

vec4 luster_soften(vec4 color) {
  float scene = texelFetch(luster_scene_depth, ivec2(gl_FragCoord.xy), 0).x;
  float gap = abs(luster_distance_at(scene) - luster_distance_at(gl_FragCoord.z));
  float fade = scene < 1.0 ? min(gap / luster_softness, 1.0) : 1.0;
  return color * vec4(vec3(luster_soft_form == 0 ? 1.0 : fade), fade);
}
