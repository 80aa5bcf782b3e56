// Confines any shader's output to a mask.
uniform sampler2D luster_clip;
uniform int luster_clip_form;

vec4 luster_apply_clip(vec4 color) {
  float coverage = texelFetch(luster_clip, ivec2(gl_FragCoord.xy), 0).r;
  if (coverage < (luster_clip_form == 2 ? 0.5 : 0.002)) discard;
  return luster_clip_form == 2 ? color : color * vec4(vec3(luster_clip_form == 1 ? coverage : 1.0), coverage);
}
