#include "dialects/stand_in.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

typedef struct {
  float r, g, b;
} Tint;

// The centre of a texel: u and v run from 0 to 1, and v upwards.
typedef Tint (*Painter)(float u, float v, int layer);

enum { NOISE_SIDE = 256, VOLUME_SIDE = 32 };
static const float PICTURE_RATIO = 16.0F / 9;

static float unit(float value) { return value < 0 ? 0 : value > 1 ? 1 : value; }
static float mix(float from, float to, float amount) { return from + (to - from) * amount; }

static float ease(float from, float to, float value) {
  float t = unit((value - from) / (to - from));
  return t * t * (3 - 2 * t);
}

static Tint blend(Tint from, Tint to, float amount) {
  return (Tint){mix(from.r, to.r, amount), mix(from.g, to.g, amount), mix(from.b, to.b, amount)};
}

static uint32_t scramble(int x, int y, int z) {
  uint32_t bits = (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x85EBCA77U + (uint32_t)z * 0xC2B2AE3DU + 1;
  bits = (bits ^ bits >> 16) * 0x7FEB352DU;
  bits = (bits ^ bits >> 15) * 0x846CA68BU;
  return bits ^ bits >> 16;
}

static float chance(int x, int y, int z) { return (float)(scramble(x, y, z) >> 8) / (1 << 24); }

// Repeats at every whole u and v, which must not be negative. `cells` is a power of two.
static float smooth_noise(float u, float v, int cells) {
  int x = (int)(u * (float)cells), y = (int)(v * (float)cells), mask = cells - 1;
  float across = ease(0, 1, u * (float)cells - (float)x), up = ease(0, 1, v * (float)cells - (float)y);
  int left = x & mask, right = (x + 1) & mask, low = y & mask, high = (y + 1) & mask;
  return mix(mix(chance(left, low, cells), chance(right, low, cells), across),
             mix(chance(left, high, cells), chance(right, high, cells), across), up);
}

static float rough_noise(float u, float v, int cells) {
  return 0.5F * smooth_noise(u, v, cells) + 0.3F * smooth_noise(u, v, cells * 2) +
         0.2F * smooth_noise(u, v, cells * 4);
}

static float disc(float x, float y, float radius, float softness) {
  return ease(radius + softness, radius - softness, sqrtf(x * x + y * y));
}

// A sun at the upper left, over ranges of hills.
static Tint paint_hills(float u, float v, int layer) {
  static const Tint RANGES[] = {
      {0.62F, 0.42F, 0.62F}, {0.33F, 0.33F, 0.58F}, {0.12F, 0.42F, 0.45F}, {0.10F, 0.26F, 0.16F}};
  Tint tint = blend((Tint){1, 0.62F, 0.35F}, (Tint){0.16F, 0.42F, 0.82F}, ease(0.4F, 1.05F, v));
  float x = (u - 0.27F) * PICTURE_RATIO, y = v - 0.72F;
  tint = blend(tint, (Tint){1, 0.82F, 0.5F}, 0.6F * disc(x, y, 0.15F, 0.25F));
  tint = blend(tint, (Tint){1, 0.97F, 0.8F}, disc(x, y, 0.1F, 0.004F));
  for (int i = 0; i < (int)COUNT_OF(RANGES); i++) {
    float crest = 0.42F - 0.13F * (float)i;
    if (v > crest + 0.26F) break;
    crest += 0.25F * rough_noise(u, (float)(i + layer) / 4, i < 2 ? 8 : 4);
    Tint misty = blend(RANGES[i], (Tint){0.95F, 0.75F, 0.6F}, 0.35F * ease(0, 0.3F, crest - v));
    tint = blend(tint, misty, ease(0.003F, -0.003F, v - crest));
  }
  return tint;
}

// A moon at the upper right, over towers with lit windows.
static Tint paint_city(float u, float v, int layer) {
  Tint tint = blend((Tint){0.85F, 0.3F, 0.5F}, (Tint){0.06F, 0.08F, 0.3F}, ease(0.1F, 0.95F, v));
  float x = (u - 0.78F) * PICTURE_RATIO, y = v - 0.78F;
  float crescent = disc(x, y, 0.11F, 0.004F) * (1 - disc(x + 0.05F, y - 0.03F, 0.1F, 0.004F));
  tint = blend(tint, (Tint){0.9F, 0.95F, 1}, crescent);
  if (v < 0.3F + 0.35F * chance((int)(u * 23), 1, layer)) tint = blend(tint, (Tint){0.2F, 0.14F, 0.4F}, 0.7F);
  int tower = (int)(u * 16), column = (int)(u * 128), row = (int)(v * 72);
  if (row > 10 + (int)(28 * chance(tower, 2, layer))) return tint;
  if (column % 2 && column % 8 != 7 && row % 2 && chance(column, row, layer) < 0.45F)
    return blend((Tint){1, 0.8F, 0.35F}, (Tint){0.4F, 0.9F, 0.95F}, chance(tower, 3, layer));
  return blend((Tint){0.04F, 0.05F, 0.12F}, (Tint){0.1F, 0.16F, 0.28F}, chance(tower, 4, layer));
}

// Veined, grainy stone.
static Tint paint_stone(float u, float v, int layer) {
  float patches = rough_noise(u, v, 4), grain = rough_noise(u, v, 32);
  Tint tint = blend((Tint){0.36F, 0.24F, 0.16F}, (Tint){0.76F, 0.64F, 0.48F}, ease(0.2F, 0.8F, patches));
  tint = blend(tint, (Tint){0.42F, 0.46F, 0.42F}, 0.6F * ease(0.5F, 0.8F, smooth_noise(v, u, 8)));
  float vein = ease(0.04F, 0, fabsf(rough_noise(v, u, 8) - 0.5F));
  float speck = chance((int)(u * NOISE_SIDE), (int)(v * NOISE_SIDE), layer);
  return blend(tint, (Tint){0.1F, 0.07F, 0.05F}, 0.25F * vein + 0.45F * grain * grain + 0.1F * speck);
}

// Clouds and a sun above, hazy ground below.
static Tint paint_sky(float u, float v, int face) {
  float s = 2 * u - 1, t = 2 * v - 1, length = sqrtf(s * s + t * t + 1);
  const float directions[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
  float x = directions[face][0] / length, y = directions[face][1] / length, z = directions[face][2] / length;
  float spread = 0.25F / (fabsf(y) + 0.2F), cover = rough_noise(2 + x * spread, 2 + z * spread, 8);
  Tint haze = {0.85F, 0.82F, 0.76F};
  if (y < 0)
    return blend(haze, blend((Tint){0.14F, 0.2F, 0.1F}, (Tint){0.45F, 0.36F, 0.24F}, cover),
                 ease(0, -0.1F, y));
  Tint tint = blend(haze, (Tint){0.2F, 0.42F, 0.8F}, sqrtf(y));
  tint = blend(tint, (Tint){0.97F, 0.96F, 0.95F}, ease(0.5F, 0.8F, cover) * ease(0, 0.2F, y));
  float sunward = 0.6F * x + 0.48F * y + 0.64F * z;
  return blend(tint, (Tint){1, 0.97F, 0.85F},
               0.4F * ease(0.85F, 1, sunward) + 0.6F * ease(0.99F, 0.997F, sunward));
}

static Texels blank(TexelShape shape, int width, int height, int layers) {
  return (Texels){shape, width, height, layers, memory_new((size_t)width * height * layers, 4)};
}

static Texels painted(Texels texels, Painter paint) {
  uint8_t *byte = texels.bytes;
  for (int row = 0; row < texels.height * texels.layers; row++) {
    float v = ((float)(row % texels.height) + 0.5F) / (float)texels.height;
    for (int x = 0; x < texels.width; x++) {
      Tint tint = paint(((float)x + 0.5F) / (float)texels.width, v, row / texels.height);
      const float channels[] = {tint.r, tint.g, tint.b, 1};
      for (int i = 0; i < 4; i++) *byte++ = (uint8_t)lrintf(unit(channels[i]) * 255);
    }
  }
  return texels;
}

// Green and alpha are red and blue moved by (37, 17), so that one lookup gives two slices of 3D noise.
static Texels noise(Texels texels) {
  uint8_t *byte = texels.bytes;
  for (int row = 0; row < texels.height * texels.layers; row++) {
    for (int x = 0; x < texels.width; x++) {
      for (int channel = 0; channel < 4; channel++) {
        int moved = texels.shape == TEXELS_FLAT ? channel % 2 : 0;
        *byte++ = scramble((x - 37 * moved) & (NOISE_SIDE - 1), moved ? (row - 17) & (NOISE_SIDE - 1) : row,
                           channel - moved) >>
                  24;
      }
    }
  }
  return texels;
}

static Texels opaque_black(Texels texels) {
  for (int i = 0; i < texels.width * texels.height; i++) texels.bytes[i * 4 + 3] = 255;
  return texels;
}

Texels stand_in_make(StandIn kind) {
  switch (kind) {
  case STAND_IN_PICTURE: return painted(blank(TEXELS_FLAT, 640, 360, 1), paint_hills);
  case STAND_IN_OTHER_PICTURE: return painted(blank(TEXELS_FLAT, 640, 360, 1), paint_city);
  case STAND_IN_NOISE: return noise(blank(TEXELS_FLAT, NOISE_SIDE, NOISE_SIDE, 1));
  case STAND_IN_PATTERN: return painted(blank(TEXELS_FLAT, NOISE_SIDE, NOISE_SIDE, 1), paint_stone);
  case STAND_IN_SKY: return painted(blank(TEXELS_CUBE, 128, 128, 6), paint_sky);
  case STAND_IN_VOLUME: return noise(blank(TEXELS_VOLUME, VOLUME_SIDE, VOLUME_SIDE, VOLUME_SIDE));
  default: return opaque_black(blank(TEXELS_FLAT, 1, 1, 1));
  }
}

Texels stand_in_move(const Texels *still, double time) {
  Texels moved = blank(TEXELS_FLAT, still->width, still->height, 1);
  int width = still->width, shift = (int)fmod(time * width / 16, 2.0 * width);
  float height = (float)still->height, radius = height / 12;
  float ball[2] = {(float)(width * (0.5 + 0.35 * sin(time * 0.9))),
                   (float)(radius + height * 0.5 * fabs(sin(time * 2.2)))};
  uint8_t *byte = moved.bytes;
  for (int y = 0; y < still->height; y++)
    for (int x = 0; x < width; x++, byte += 4) {
      int place = (x + shift) % (2 * width), column = place < width ? place : 2 * width - 1 - place;
      memcpy(byte, still->bytes + ((size_t)y * width + column) * 4, 4);
      float across = (float)x - ball[0], up = (float)y - ball[1];
      if (fabsf(across) > radius + 1 || fabsf(up) > radius + 1) continue;
      const float red[3] = {235, 60 + 30 * up / radius, 70};
      for (int i = 0; i < 3; i++) byte[i] = (uint8_t)mix(byte[i], red[i], disc(across, up, radius, 0.8F));
    }
  return moved;
}
