// Carries the ink along slow eddies, and lets it fade.
uniform sampler2D u_texture;
uniform float u_clock;
uniform float u_step;
uniform float u_current;
uniform float u_fade;

in vec2 v_uv;
out vec4 ink;

// A wave moves the water along its crests, so that none is gained or lost.
vec2 wave(vec2 at, float angle, float frequency) {
  vec2 across = vec2(cos(angle), sin(angle));
  return vec2(across.y, -across.x) * sin(dot(at, across) * frequency + u_clock * 0.4 + angle) / sqrt(frequency);
}

vec2 current(vec2 at) {
  return 0.075 * u_current * (wave(at, 0.0, 7.0) + wave(at, 2.4, 11.0) + wave(at, 4.8, 17.0) + wave(at, 7.2, 28.0));
}

// Reading between texels blurs, a little in each frame. This takes as much blur out again.
vec3 sharp_sample(vec2 uv, vec2 size) {
  vec2 part = fract(uv * size - 0.5), blur = 0.5 * part * (1.0 - part);
  vec3 here = texture(u_texture, uv).rgb;
  vec3 across = textureOffset(u_texture, uv, ivec2(1, 0)).rgb + textureOffset(u_texture, uv, ivec2(-1, 0)).rgb;
  vec3 along = textureOffset(u_texture, uv, ivec2(0, 1)).rgb + textureOffset(u_texture, uv, ivec2(0, -1)).rgb;
  return max(here + blur.x * (2.0 * here - across) + blur.y * (2.0 * here - along), 0.0);
}

void main() {
  vec2 size = vec2(textureSize(u_texture, 0));
  vec2 shape = size / size.y;
  vec2 source = v_uv - current((v_uv - 0.5) * shape) * u_step / shape;
  ink = vec4(sharp_sample(source, size) * exp(-u_fade * u_step), 1.0);
}
