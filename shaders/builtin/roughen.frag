// The two halves of the split-sum approximation of GGX: an environment as a rough mirror shows it head on, or
// the scale and the bias of the reflectance for each angle and roughness.
in vec2 place;
uniform mat3 luster_rays;
uniform samplerCube luster_source;
uniform float luster_roughness;
uniform int luster_samples;
uniform bool luster_is_table;

// The normals of microfacets, evenly by their share of the surface.
vec3 facet(int index, float spread) {
  float share = (float(index) + 0.5) / float(luster_samples), angle = 2.39996323 * float(index);
  float squared = (1.0 - share) / (1.0 + (spread - 1.0) * share);
  return vec3(sqrt(max(1.0 - squared, 0.0)) * vec2(cos(angle), sin(angle)), sqrt(squared));
}

// Each sample reads a level whose texels are about as wide as the gaps between the samples.
vec3 blurred(vec3 normal, float spread) {
  vec3 across = normalize(cross(abs(normal.y) < 0.99 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), normal));
  float side = float(textureSize(luster_source, 0).x);
  vec4 sum = vec4(0.0);
  for (int i = 0; i < luster_samples; i++) {
    vec3 halfway = facet(i, spread), ray = reflect(vec3(0.0, 0.0, -1.0), halfway);
    float peak = mix(1.0, spread, halfway.z * halfway.z);
    float level = 0.5 * log2(max(6.0 * side * side * peak * peak / (max(spread, 1e-12) * float(luster_samples)), 1.0));
    vec3 light = textureLod(luster_source, mat3(across, cross(normal, across), normal) * ray, min(level, log2(side) - 3.0)).rgb;
    sum += vec4(light, 1.0) * max(ray.z, 0.0);
  }
  return sum.rgb / sum.a;
}

vec2 reflectance(float seen, float spread) {
  vec3 to_eye = vec3(sqrt(1.0 - seen * seen), 0.0, seen);
  vec2 sum = vec2(0.0);
  for (int i = 0; i < luster_samples; i++) {
    vec3 halfway = facet(i, spread);
    float lit = max(reflect(-to_eye, halfway).z, 0.0), aligned = clamp(dot(to_eye, halfway), 0.0, 1.0);
    float masking = 0.5 / (lit * sqrt(mix(seen * seen, 1.0, spread)) + seen * sqrt(mix(lit * lit, 1.0, spread)));
    float grazing = pow(1.0 - aligned, 5.0);
    sum += vec2(1.0 - grazing, grazing) * 4.0 * masking * lit * aligned / halfway.z;
  }
  return sum / float(luster_samples);
}

void main() {
  vec2 at = place * 0.5 + 0.5;
  float spread = luster_roughness * luster_roughness * luster_roughness * luster_roughness;
  if (luster_is_table)
    gl_FragColor = vec4(reflectance(at.x, pow(at.y, 4.0)), 0.0, 1.0);
  else
    gl_FragColor = vec4(blurred(normalize(luster_rays * vec3(place, 1.0)), spread), 1.0);
}
