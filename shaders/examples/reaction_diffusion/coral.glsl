// Reaction-diffusion in three passes, lit like coral. Run this file, and drag to sow more.
#iChannel0 "file://grow.glsl"
#iUniform float relief = 7.0 in { 0.0, 20.0 }
#iUniform color3 water = color3(0.02, 0.1, 0.18)

float height(vec2 at) {
  return texture(iChannel0, at / iResolution.xy).g;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  const vec2 d = vec2(1.0, 0.0);
  const vec3 light = vec3(-0.48, 0.6, 0.64);
  vec2 slope = vec2(height(fragCoord + d.xy) - height(fragCoord - d.xy),
                    height(fragCoord + d.yx) - height(fragCoord - d.yx));
  vec3 normal = normalize(vec3(-relief * slope, 1.0));

  float rim = length(fragCoord - 0.5 * iResolution.xy) / iResolution.y;
  vec3 coral = mix(vec3(1.0, 0.72, 0.35), vec3(0.95, 0.28, 0.42), smoothstep(0.05, 0.55, rim));
  coral = mix(coral, vec3(0.3, 0.75, 0.85), smoothstep(0.5, 0.95, rim));
  float alive = smoothstep(0.1, 0.26, height(fragCoord));
  vec3 color = mix(water, coral, alive) * (0.45 + 0.75 * max(dot(normal, light), 0.0));
  color += 0.4 * alive * pow(max(reflect(-light, normal).z, 0.0), 16.0);
  fragColor = vec4(color, 1.0);
}
