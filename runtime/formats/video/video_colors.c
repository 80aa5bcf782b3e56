#include "formats/video/video_colors.h"

#include "base/color.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { CODE_BITS = 12, CODES = 1 << CODE_BITS, LEVELS = 1 << 14 };

// BT.2408's reference white becomes 1. Light above the knee is squeezed into what is left.
static const float WHITE_NITS = 203, HLG_PEAK_NITS = 1000, KNEE = 0.75F;

// From linear light in each set of primaries to linear sRGB, row by row.
static const float TO_SRGB[][9] = {
    [PRIMARIES_SRGB] = {1, 0, 0, 0, 1, 0, 0, 0, 1},
    [PRIMARIES_BT2020] = {1.6605F, -0.5876F, -0.0728F, -0.1246F, 1.1329F, -0.0083F, -0.0182F, -0.1006F,
                          1.1187F},
    [PRIMARIES_P3] = {1.2249F, -0.2249F, 0, -0.0421F, 1.0421F, 0, -0.0196F, -0.0786F, 1.0983F}};

struct ColorConverter {
  VideoColors colors;
  float light[CODES];
  float hlg_gains[LEVELS]; // by the scene's luminance
  uint8_t encoded[LEVELS];
};

VideoColors video_colors_named(const char *primaries, const char *transfer) {
  VideoColors colors = {0};
  if (strcmp(primaries, "bt2020") == 0) colors.primaries = PRIMARIES_BT2020;
  if (strcmp(primaries, "smpte432") == 0 || strcmp(primaries, "smpte431") == 0)
    colors.primaries = PRIMARIES_P3;
  if (strcmp(transfer, "linear") == 0) colors.transfer = TRANSFER_LINEAR;
  if (strcmp(transfer, "smpte2084") == 0) colors.transfer = TRANSFER_PQ;
  if (strcmp(transfer, "arib-std-b67") == 0) colors.transfer = TRANSFER_HLG;
  return colors;
}

// The curves of BT.2100.
static float decode(VideoColors colors, float code) {
  float power = powf(code, 1 / 78.84375F);
  switch (colors.transfer) {
  case TRANSFER_LINEAR: return code;
  case TRANSFER_PQ:
    return powf(fmaxf(power - 0.8359375F, 0) / (18.8515625F - 18.6875F * power), 1 / 0.1593017578F) * 10000 /
           WHITE_NITS;
  case TRANSFER_HLG:
    return code <= 0.5F ? code * code / 3 : (expf((code - 0.55991073F) / 0.17883277F) + 0.28466892F) / 12;
  default: return color_to_linear(code);
  }
}

ColorConverter *color_converter_new(VideoColors colors) {
  if (colors.primaries == PRIMARIES_SRGB && colors.transfer == TRANSFER_SRGB) return NULL;
  ColorConverter *converter = memory_new(1, sizeof *converter);
  converter->colors = colors;
  for (int i = 0; i < CODES; i++) converter->light[i] = decode(colors, (float)i / (CODES - 1));
  for (int i = 0; i < LEVELS; i++) {
    converter->encoded[i] = (uint8_t)lrintf(255 * color_from_linear((float)i / (LEVELS - 1)));
    converter->hlg_gains[i] = powf((float)i / (LEVELS - 1), 0.2F) * HLG_PEAK_NITS / WHITE_NITS;
  }
  return converter;
}

static int level_of(float light) {
  return light <= 0 ? 0 : light >= 1 ? LEVELS - 1 : (int)(light * (LEVELS - 1) + 0.5F);
}

// All three channels shrink together, which keeps the hue.
static float tone_gain(const float rgb[3]) {
  float most = rgb[0] > rgb[1] ? rgb[0] : rgb[1], over = (rgb[2] > most ? rgb[2] : most) - KNEE;
  return over > 0 ? (KNEE + (1 - KNEE) * over / (over + 1 - KNEE)) / (over + KNEE) : 1;
}

void color_converter_run(const ColorConverter *converter, const uint16_t *from, uint8_t *to, size_t count) {
  const float *matrix = TO_SRGB[converter->colors.primaries];
  for (; count > 0; count--, from += 4, to += 4) {
    float in[3], rgb[3], gain = 1;
    for (int i = 0; i < 3; i++) in[i] = converter->light[from[i] >> (16 - CODE_BITS)];
    if (converter->colors.transfer == TRANSFER_HLG)
      gain = converter->hlg_gains[level_of(0.2627F * in[0] + 0.678F * in[1] + 0.0593F * in[2])];
    for (size_t i = 0; i < 3; i++)
      rgb[i] = gain * (matrix[3 * i] * in[0] + matrix[3 * i + 1] * in[1] + matrix[3 * i + 2] * in[2]);
    gain = converter->colors.transfer >= TRANSFER_PQ ? tone_gain(rgb) : 1;
    for (int i = 0; i < 3; i++) to[i] = converter->encoded[level_of(gain * rgb[i])];
    to[3] = from[3] >> 8;
  }
}
