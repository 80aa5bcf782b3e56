// Combines two textures in one pass. OpenGL ES 2.0 style.
precision mediump float;

uniform sampler2D u_base_map;
uniform sampler2D u_light_map;
uniform bool u_alpha_over;

varying vec2 v_base;
varying vec2 v_light;

void main() {
  vec3 base = texture2D(u_base_map, v_base).rgb;
  vec4 light = texture2D(u_light_map, v_light);
  gl_FragColor = vec4(u_alpha_over ? mix(base, light.rgb, light.a) : base * (light.rgb + 0.25), 1.0);
}
