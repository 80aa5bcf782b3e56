// Makes any shader draw white, so that a mask's one channel gathers its alpha.
uniform int luster_mask_form;

vec4 luster_to_coverage(vec4 color) { return vec4(vec3(luster_mask_form == 0 ? 1.0 : color.a), color.a); }
