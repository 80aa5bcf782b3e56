// A soft pool of light behind the examples.
uniform vec3 u_centre;
uniform vec3 u_edge;

in vec2 v_uv;
out vec4 color;

void main() {
  color = vec4(mix(u_centre, u_edge, smoothstep(0.0, 0.8, distance(v_uv, vec2(0.5, 0.55)))), 1.0);
}
