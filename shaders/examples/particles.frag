// Tints the sprite: white hot when new, then the burst's colour, then gone. OpenGL ES 2.0 style.
precision mediump float;

uniform sampler2D u_sprite;
uniform vec4 u_color;

varying float v_life;

void main() {
  vec3 tint = mix(u_color.rgb, vec3(1.0), 0.7 * pow(v_life, 4.0));
  gl_FragColor = texture2D(u_sprite, gl_PointCoord) * vec4(tint, u_color.a * sqrt(v_life));
}
