in vec2 v_uv;

// One channel of the texels to the left, to the right, below and above.
vec4 neighbours(sampler2D field, int channel) {
  return vec4(textureOffset(field, v_uv, ivec2(-1, 0))[channel], textureOffset(field, v_uv, ivec2(1, 0))[channel],
              textureOffset(field, v_uv, ivec2(0, -1))[channel], textureOffset(field, v_uv, ivec2(0, 1))[channel]);
}
