// Writes a_color to the texel of the slot that a_position.x names, in each layer of a particle system's field.
attribute vec4 a_position;
attribute vec4 a_color;

uniform int luster_layers;

varying vec4 v_color;

void main() {
  int slot = int(a_position.x), rows = int(u_resolution.y) / luster_layers;
  vec2 texel = vec2(slot & 1023, (slot >> 10) + gl_InstanceID * rows) + 0.5;
  v_color = luster_layers == 1 ? a_color : vec4(a_color.xyz, 0.0);
  gl_Position = vec4(texel / u_resolution * 2.0 - 1.0, 0.0, 1.0);
}
