// Turns counts of points into light, as film would.
uniform float exposure; // = 1.3 [0, 4]
uniform float contrast; // = 0.8 [0.4, 2]
uniform float softness; // = 0.8 [0, 2]
uniform float u_weight;

void main() {
  vec2 blur = softness / vec2(textureSize(u_texture, 0));
  vec3 count = vec3(0.0);
  for (int i = 0; i < 4; i++) count += texture2D(u_texture, v_uv + blur * (vec2(i % 2, i / 2) - 0.5)).rgb / 4.0;
  vec3 light = pow(count * u_weight * exposure, vec3(contrast));
  gl_FragColor = vec4(1.0 - exp(-light), 1.0);
}
