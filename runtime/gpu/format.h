// How a texture's pixels are stored, and how pixels in memory are laid out.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  FORMAT_RGBA8,
  FORMAT_R8,
  FORMAT_RG8,
  FORMAT_RGB8,
  FORMAT_RGBA16,
  FORMAT_R16F,
  FORMAT_RG16F,
  FORMAT_RGBA16F,
  FORMAT_R32F,
  FORMAT_RG32F,
  FORMAT_RGBA32F,
} Format;

// Indexed by Format, and ended by NULL.
extern const char *const FORMAT_NAMES[];

typedef enum { CHANNEL_UINT8, CHANNEL_UINT16, CHANNEL_HALF, CHANNEL_FLOAT } ChannelType;

typedef struct {
  int channels;
  ChannelType type;
} PixelLayout;

PixelLayout format_layout(Format format);
size_t layout_pixel_bytes(PixelLayout layout);

// OpenGL's names for these.
unsigned format_gl(Format format, bool srgb);
unsigned layout_gl_channels(PixelLayout layout);
unsigned layout_gl_type(PixelLayout layout);
