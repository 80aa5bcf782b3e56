// Fills the G-buffer: one output for each canvas.
uniform float u_glow;

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 position;
layout(location = 2) out vec4 normal;

void main() {
  color = v_color;
  position = vec4(v_position, 1.0);
  normal = vec4(normalize(v_normal), u_glow);
}
