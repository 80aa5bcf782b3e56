// Colours any shader's output by a gradient, whose straight colours are interpolated as on a web canvas.
uniform mat3 luster_gradient_matrix;
uniform ivec2 luster_gradient_shape; // whether it is radial, and the number of stops
uniform float luster_gradient_stops[16];
uniform vec4 luster_gradient_colors[16];
uniform int luster_gradient_form;

vec4 luster_apply_gradient(vec4 color) {
  vec3 place = luster_gradient_matrix * vec3(gl_FragCoord.xy, 1.0);
  vec2 point = place.z == 0.0 ? vec2(0.0) : place.xy / place.z;
  float at = luster_gradient_shape.x == 1 ? length(point) : point.x;
  vec4 tint = luster_gradient_colors[0];
  for (int i = 1; i < luster_gradient_shape.y; i++) {
    float from = luster_gradient_stops[i - 1];
    tint = mix(tint, luster_gradient_colors[i], clamp((at - from) / max(luster_gradient_stops[i] - from, 1e-9), 0.0, 1.0));
  }
  return color * (luster_gradient_form == 1 ? vec4(tint.rgb * tint.a, tint.a) : tint);
}
