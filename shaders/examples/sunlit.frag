// Warm sunlight wherever the shadow map shows nothing nearer to the sun, and cool light from the sky everywhere.
uniform sampler2DShadow u_shadow_map;
uniform mat4 u_sun_matrix; // from world space to the sun's clip space
uniform vec3 u_sun;        // the direction towards it

in vec4 v_color;
in vec3 v_normal;
in vec3 v_position;
out vec4 color;

float sunshine(vec3 normal) {
  // Starting a little off the surface keeps it from shadowing itself.
  vec3 seen = (u_sun_matrix * vec4(v_position + 0.04 * normal, 1.0)).xyz * 0.5 + 0.5;
  vec2 texel = 1.0 / vec2(textureSize(u_shadow_map, 0));
  float sum = 0.0;
  for (int tap = 0; tap < 9; tap++) {
    sum += texture(u_shadow_map, seen + vec3(vec2(tap % 3 - 1, tap / 3 - 1) * texel, 0.0));
  }
  return sum / 9.0;
}

void main() {
  vec3 normal = normalize(v_normal);
  vec3 sky = mix(vec3(0.56, 0.42, 0.52), vec3(0.36, 0.38, 0.66), 0.5 + 0.5 * normal.y);
  vec3 sun = vec3(0.8, 0.68, 0.3) * sqrt(max(dot(normal, u_sun), 0.0)) * sunshine(normal);
  float enclosed = 1.0 - smoothstep(0.0, 5.0, length(v_position * vec3(1.0, 3.0, 1.0))); // less sky reaches the middle
  color = vec4(v_color.rgb * (sky * (1.0 - 0.3 * enclosed) + sun), 1.0);
}
