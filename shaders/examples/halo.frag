// A glow whose streaks follow the spectrum, from a sound's texture.
uniform sampler2D u_sound;

void main() {
  vec2 at = (v_uv - 0.5) * u_resolution.xy / min(u_resolution.y, u_resolution.x * 9.0 / 16.0);
  float turn = abs(atan(at.x, -at.y)) / 3.14159265, reach = length(at);
  float loudness = texture2D(u_sound, vec2(0.004 * pow(120.0, turn), 0.25)).r;
  vec3 hue = mix(vec3(0.98, 0.38, 0.36), vec3(0.25, 0.55, 1.0), smoothstep(0.1, 0.9, turn));
  vec3 sky = mix(vec3(0.11, 0.12, 0.26), vec3(0.035, 0.04, 0.1), smoothstep(0.1, 0.9, reach));
  gl_FragColor = vec4(sky + hue * loudness * loudness * exp(-3.6 * reach), 1.0);
}
