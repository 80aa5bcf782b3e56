// Gathers the light that the cloud scatters along each ray.
#include "luster/hash.glsl"

uniform sampler3D u_cloud;
uniform mat4 u_unproject;
uniform float thickness; // = 26 [2, 60]
const vec3 SUN = normalize(vec3(0.85, 0.42, 0.1));

float body(vec3 at) { return textureLod(u_cloud, at * 0.5 + 0.5, 0.0).r; }

float density(vec3 at) {
  float billows = textureLod(u_cloud, at * 0.9 - vec3(0.02, 0.03, 0.0) * u_time, 0.0).g;
  return thickness * clamp((body(at) + 0.24 * (billows - 0.5)) * 24.0, 0.0, 1.0);
}

vec3 unproject(float depth) {
  vec4 point = u_unproject * vec4(v_uv * 2.0 - 1.0, depth, 1.0);
  return point.xyz / point.w;
}

void main() {
  vec3 eye = unproject(-1.0), ray = normalize(unproject(0.0) - eye), light = vec3(0.0);
  vec3 first = (-sign(ray) * vec3(0.95, 0.62, 0.8) - eye) / ray, last = (sign(ray) * vec3(0.95, 0.62, 0.8) - eye) / ray;
  float from = max(max(first.x, first.y), max(first.z, 0.0)), to = min(min(last.x, last.y), last.z);
  float stride = 0.026, clear = 1.0;
  for (float t = from + stride * hash12(gl_FragCoord.xy); t < to && clear > 0.02; t += stride) {
    vec3 at = eye + ray * t;
    float here = density(at), shade = 0.0;
    t += stride * floor(max(-0.1 - body(at), 0.0) / stride); // the body is a distance, so clear air can be skipped
    for (float i = 1.0; i <= 3.0 && here > 0.0; i++) shade += density(at + SUN * 0.035 * i * i) * 0.035 * i;
    vec3 lit = vec3(1.05, 0.72, 0.46) * (0.7 * exp(-shade) + 0.3 * exp(-0.2 * shade));
    vec3 ambient = mix(vec3(0.24, 0.2, 0.4), vec3(0.38, 0.42, 0.66), smoothstep(-0.35, 0.4, at.y));
    float absorbed = 1.0 - exp(-here * stride);
    light += clear * absorbed * (lit + ambient);
    clear *= 1.0 - absorbed;
  }
  vec3 sky = mix(vec3(0.86, 0.52, 0.48), vec3(0.13, 0.2, 0.46), smoothstep(-0.14, 0.3, ray.y));
  sky = mix(vec3(0.1, 0.1, 0.24), sky, smoothstep(-0.17, -0.01, ray.y));
  gl_FragColor = vec4(light + clear * sky, 1.0);
}
