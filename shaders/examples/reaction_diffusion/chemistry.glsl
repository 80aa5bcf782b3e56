// One step of the Gray-Scott model on the picture in iChannel0. Red is the food that has been eaten and green
// is the eater, so that an empty buffer is a dish at rest.

vec2 cell(vec2 at) {
  return texture(iChannel0, at / iResolution.xy).rg;
}

vec2 react(vec2 at) {
  const vec3 d = vec3(1.0, -1.0, 0.0);
  vec2 here = cell(at);
  vec2 sides = cell(at + d.xz) + cell(at + d.yz) + cell(at + d.zx) + cell(at + d.zy);
  vec2 corners = cell(at + d.xx) + cell(at + d.xy) + cell(at + d.yx) + cell(at + d.yy);
  vec2 spread = vec2(1.0, 0.5) * (0.2 * sides + 0.05 * corners - here);

  // Mazes in the middle give way to spots at the rim.
  float rim = smoothstep(0.2, 1.0, length(at - 0.5 * iResolution.xy) / iResolution.y);
  float feed = mix(0.04, 0.03, rim), kill = mix(0.0595, 0.0625, rim);
  float meal = (1.0 - here.r) * here.g * here.g;
  return here + spread + meal - vec2(feed, feed + kill) * here;
}
