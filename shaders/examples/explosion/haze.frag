// Bends the picture: along the shock wave's front, and in the hot air that rises from the blast.
#include "luster/noise.glsl"

uniform vec2 u_blast; // on the screen, from 0 to 1
uniform float u_age;  // seconds

void main() {
  vec2 away = (v_uv - u_blast) * vec2(u_resolution.x / u_resolution.y, 1.0);
  float front = (length(away) - 0.95 * sqrt(u_age)) * 28.0, wave = front * exp(-front * front - 1.5 * u_age);
  float heat = exp(-9.0 * away.x * away.x - 0.8 * u_age) * smoothstep(-0.05, 0.2, away.y);
  vec2 shimmer = vec2(gradient_noise(away * 26.0 - vec2(0.0, 7.0 * u_time)), gradient_noise(away * 21.0 - 5.0 * u_time));
  gl_FragColor = texture(u_texture, v_uv + 0.04 * wave * away / (length(away) + 1e-4) + 0.006 * heat * shimmer);
  gl_FragColor.rgb += 0.07 * abs(wave);
}
