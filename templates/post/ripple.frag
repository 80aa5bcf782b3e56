// An effect of your own: waves run out from the middle, and part red from blue.
uniform sampler2D u_texture; // the picture so far
uniform float u_time;
uniform float strength;      // from main.lua

in vec2 v_uv;
out vec4 color;

void main() {
  vec2 from_middle = v_uv - 0.5;
  vec2 shift = from_middle * sin(length(from_middle) * 40.0 - u_time * 3.0) * strength * 4.0;
  vec4 red = texture(u_texture, v_uv + shift * 1.3);
  vec4 green = texture(u_texture, v_uv + shift);
  vec4 blue = texture(u_texture, v_uv + shift * 0.7);
  color = vec4(red.r, green.g, blue.b, max(red.a, max(green.a, blue.a))); // what is clear stays clear
}
