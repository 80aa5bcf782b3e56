// Carries a field along the flow: each point takes the value from where its fluid was a step ago.
uniform sampler2D u_texture;
uniform sampler2D u_velocity;
uniform float u_step;
uniform float u_fade;

in vec2 v_uv;
out vec4 value;

void main() {
  vec2 back = -u_step / vec2(textureSize(u_velocity, 0));
  vec2 halfway = v_uv + 0.5 * back * texture(u_velocity, v_uv).xy;
  value = texture(u_texture, v_uv + back * texture(u_velocity, halfway).xy) * exp(-u_fade * u_step);
}
