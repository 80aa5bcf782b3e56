// Makes the ink glow: thin ink still shows, and thick ink turns white.
uniform sampler2D u_texture;

in vec2 v_uv;
out vec4 color;

void main() {
  vec3 light = 1.0 - exp(-1.8 * texture(u_texture, v_uv).rgb);
  color = vec4(light * inversesqrt(light + 0.15), 1.0);
}
