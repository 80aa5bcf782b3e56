varying vec4 v_color;

uniform sampler2D u_texture;
uniform bool luster_texture_premultiplied;

void main() {
  vec4 color = v_color;
  if (luster_texture_premultiplied) color.rgb *= color.a;
  gl_FragColor = color * texture2D(u_texture, vec2(gl_PointCoord.x, 1.0 - gl_PointCoord.y));
}
