#include "gpu/format.h"

#include <glad/gl.h>

const char *const FORMAT_NAMES[] = {"rgba8", "r8",      "rg8",  "rgb8",  "rgba16",  "r16f",
                                    "rg16f", "rgba16f", "r32f", "rg32f", "rgba32f", NULL};

static const struct {
  GLenum internal;
  PixelLayout layout;
} FORMATS[] = {
    [FORMAT_RGBA8] = {GL_RGBA8, {4, CHANNEL_UINT8}},     [FORMAT_R8] = {GL_R8, {1, CHANNEL_UINT8}},
    [FORMAT_RG8] = {GL_RG8, {2, CHANNEL_UINT8}},         [FORMAT_RGB8] = {GL_RGB8, {3, CHANNEL_UINT8}},
    [FORMAT_RGBA16] = {GL_RGBA16, {4, CHANNEL_UINT16}},  [FORMAT_R16F] = {GL_R16F, {1, CHANNEL_HALF}},
    [FORMAT_RG16F] = {GL_RG16F, {2, CHANNEL_HALF}},      [FORMAT_RGBA16F] = {GL_RGBA16F, {4, CHANNEL_HALF}},
    [FORMAT_R32F] = {GL_R32F, {1, CHANNEL_FLOAT}},       [FORMAT_RG32F] = {GL_RG32F, {2, CHANNEL_FLOAT}},
    [FORMAT_RGBA32F] = {GL_RGBA32F, {4, CHANNEL_FLOAT}},
};

PixelLayout format_layout(Format format) { return FORMATS[format].layout; }

size_t layout_pixel_bytes(PixelLayout layout) {
  return (size_t)layout.channels * (size_t[]){1, 2, 2, 4}[layout.type];
}

unsigned format_gl(Format format, bool srgb) { return srgb ? GL_SRGB8_ALPHA8 : FORMATS[format].internal; }

unsigned layout_gl_channels(PixelLayout layout) {
  return (GLenum[]){GL_RED, GL_RG, GL_RGB, GL_RGBA}[layout.channels - 1];
}

unsigned layout_gl_type(PixelLayout layout) {
  return (GLenum[]){GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_HALF_FLOAT, GL_FLOAT}[layout.type];
}
