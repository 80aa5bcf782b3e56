// Copies a canvas with its colour divided by its alpha, for a filter to read.
void main() {
  vec4 stored = texelFetch(u_texture, ivec2(gl_FragCoord.xy), 0);
  gl_FragColor = vec4(stored.a > 0.0 ? stored.rgb / stored.a : vec3(0.0), stored.a);
}
