// A soft round spot of smoke, or of velocity.
uniform vec4 u_amount;

in vec2 v_uv;
out vec4 value;

void main() {
  value = u_amount * (1.0 - smoothstep(0.0, 0.5, distance(v_uv, vec2(0.5))));
}
