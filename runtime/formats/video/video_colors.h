// Brings a video with wide primaries or a high dynamic range to sRGB, which not every ffmpeg can.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// All zeros is sRGB. BT.709 and BT.601 count as that, as they do in browsers.
typedef struct {
  enum { PRIMARIES_SRGB, PRIMARIES_BT2020, PRIMARIES_P3 } primaries;
  enum { TRANSFER_SRGB, TRANSFER_LINEAR, TRANSFER_PQ, TRANSFER_HLG } transfer;
} VideoColors;

// Takes ffprobe's names.
VideoColors video_colors_named(const char *primaries, const char *transfer);

typedef struct ColorConverter ColorConverter;

// NULL for sRGB. The caller frees it.
ColorConverter *color_converter_new(VideoColors colors);
// From 16-bit RGBA to 8-bit.
void color_converter_run(const ColorConverter *converter, const uint16_t *from, uint8_t *to, size_t count);
