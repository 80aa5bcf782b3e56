// Makes the smoke glow, with its edges lit from the upper left.
#include "../palette.glsl"

uniform sampler2D u_texture;

in vec2 v_uv;
out vec4 color;

void main() {
  vec3 here = 1.0 - exp(-2.2 * texture(u_texture, v_uv).rgb);
  vec3 beside = 1.0 - exp(-2.2 * textureOffset(u_texture, v_uv, ivec2(-1, 1)).rgb);
  color = vec4(mix(NIGHT, vec3(1.0), here * (1.0 + dot(here - beside, vec3(1.5)))), 1.0);
}
