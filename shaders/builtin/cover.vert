// One triangle on the far plane that covers the viewport.
out vec2 place;

void main() {
  place = vec2(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1);
  gl_Position = vec4(place, 1.0, 1.0);
}
