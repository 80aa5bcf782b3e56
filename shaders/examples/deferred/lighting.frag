// Lights each pixel of the G-buffer with every lamp.
#include "luster/color.glsl"

struct Lamp {
  vec3 position;
  vec3 color;
};

layout(std140) uniform Lamps { Lamp lamps[48]; };
uniform sampler2D u_colors, u_positions, u_normals;
uniform vec3 u_eye;
uniform float reach; // = 2.4 [0.5, 5]

void main() {
  vec3 albedo = srgb_to_linear(texture(u_colors, v_uv).rgb), position = texture(u_positions, v_uv).xyz;
  vec4 normal = texture(u_normals, v_uv);
  vec3 to_eye = normalize(u_eye - position), light = vec3(0.006, 0.008, 0.024) * (1.0 + normal.y) + 12.0 * normal.w;
  for (int i = 0; i < lamps.length(); i++) {
    vec3 to_lamp = lamps[i].position - position;
    float range = length(to_lamp);
    if (range > reach) continue;
    to_lamp /= range;
    float falloff = pow(1.0 - range / reach, 2.0) / (0.25 + range * range);
    float shine = 1.5 * pow(max(dot(normal.xyz, normalize(to_lamp + to_eye)), 0.0), 60.0);
    light += pow(lamps[i].color, vec3(3.0)) * falloff * max(dot(normal.xyz, to_lamp), 0.0) * (0.9 + shine);
  }
  gl_FragColor = vec4(linear_to_srgb(tonemap_aces(albedo * light)), 1.0);
}
