// Draws the light that comes from each direction: into a face of a cube map, or as the sky.
#include "luster/color.glsl"

in vec2 place;
uniform mat3 luster_rays; // from a place on the target to its direction
uniform samplerCube luster_source;
uniform bool luster_is_studio, luster_decodes, luster_encodes;
uniform float luster_gain;

// A rectangle of light with soft edges. `size` is the tangents of its half angles.
float softbox(vec3 ray, vec3 middle, vec2 size) {
  vec3 axis = normalize(middle), across = normalize(cross(vec3(0.0, 1.0, 0.0), axis));
  vec2 at = abs(vec2(dot(ray, across), dot(ray, cross(axis, across)))) / max(dot(ray, axis), 1e-4);
  vec2 inside = 1.0 - smoothstep(0.85, 1.0, at / size);
  return inside.x * inside.y;
}

// A grey room with a key light, a fill light, a rim light and one overhead.
float studio(vec3 ray) {
  float room = mix(0.16, 0.42, smoothstep(-0.35, 0.25, ray.y)) + 0.12 * ray.y * ray.y * sign(ray.y);
  return room + 5.5 * softbox(ray, vec3(-0.55, 0.65, 0.75), vec2(0.36, 0.28)) +
         2.2 * softbox(ray, vec3(0.9, 0.2, 0.45), vec2(0.22, 0.5)) +
         4.0 * softbox(ray, vec3(0.35, 0.4, -0.9), vec2(0.5, 0.16)) +
         1.6 * softbox(ray, vec3(-0.95, 0.15, -0.4), vec2(0.16, 0.45));
}

void main() {
  vec3 ray = normalize(luster_rays * vec3(place, 1.0)), light = texture(luster_source, ray).rgb;
  light = luster_is_studio ? vec3(studio(ray)) : luster_decodes ? srgb_to_linear(light) : light;
  light = clamp(any(isnan(light)) ? vec3(0.0) : light * luster_gain, 0.0, 60000.0);
  gl_FragColor = vec4(luster_encodes ? linear_to_srgb(light) : light, 1.0);
}
