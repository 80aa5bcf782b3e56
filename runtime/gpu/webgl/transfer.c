#include "gpu/webgl/transfer.h"

#include "base/memory.h"
#include "gpu/device.h"

#include <glad/gl.h>
#include <math.h>
#include <stdint.h>

static bool spells_out_white(const TextureSpec *spec) {
  return gpu_limits()->is_webgl && spec->is_mask && !spec->is_canvas;
}

Format stored_format(const TextureSpec *spec) {
  if (spells_out_white(spec)) return FORMAT_RGBA8;
  if (spec->format != FORMAT_RGBA16 || gpu_limits()->has_rgba16) return spec->format;
  return spec->is_canvas || !gpu_limits()->filters_floats ? FORMAT_RGBA16F : FORMAT_RGBA32F;
}

bool can_be_filtered(const TextureSpec *spec) {
  return gpu_limits()->filters_floats || spec->is_depth || format_layout(spec->format).type != CHANNEL_FLOAT;
}

// Half floats travel as whole ones.
static PixelLayout native_layout(const TextureSpec *spec) {
  PixelLayout layout = format_layout(stored_format(spec));
  if (layout.type == CHANNEL_HALF) layout.type = CHANNEL_FLOAT;
  return layout;
}

static float load(const void *values, size_t index, ChannelType type) {
  return type == CHANNEL_UINT8    ? (float)((const uint8_t *)values)[index] / UINT8_MAX
         : type == CHANNEL_UINT16 ? (float)((const uint16_t *)values)[index] / UINT16_MAX
                                  : ((const float *)values)[index];
}

static void store(void *values, size_t index, ChannelType type, float value) {
  float unit = fminf(fmaxf(value, 0), 1);
  if (type == CHANNEL_UINT8)
    ((uint8_t *)values)[index] = (uint8_t)lrintf(unit * UINT8_MAX);
  else if (type == CHANNEL_UINT16)
    ((uint16_t *)values)[index] = (uint16_t)lrintf(unit * UINT16_MAX);
  else
    ((float *)values)[index] = value;
}

static void convert(const void *from, PixelLayout given, void *to, PixelLayout wanted, size_t count,
                    bool is_mask) {
  for (size_t i = 0; i < count; i++) {
    float pixel[] = {is_mask, is_mask, is_mask, 1};
    for (int k = 0; k < (is_mask ? 1 : given.channels); k++)
      pixel[is_mask ? 3 : k] = load(from, i * (size_t)given.channels + (size_t)k, given.type);
    for (int k = 0; k < wanted.channels; k++)
      store(to, i * (size_t)wanted.channels + (size_t)k, wanted.type, pixel[k]);
  }
}

static bool are_same(PixelLayout a, PixelLayout b) { return a.channels == b.channels && a.type == b.type; }

void *ready_upload(const TextureSpec *spec, const void **pixels, PixelLayout *layout, size_t count) {
  PixelLayout given = *layout;
  if (!gpu_limits()->is_webgl || are_same(given, format_layout(stored_format(spec)))) return NULL;
  *layout = native_layout(spec);
  if (!*pixels || are_same(given, *layout)) return NULL;
  void *converted = memory_resize(NULL, count, layout_pixel_bytes(*layout));
  convert(*pixels, given, converted, *layout, count, spells_out_white(spec));
  *pixels = converted;
  return converted;
}

void read_bound_pixels(const TextureSpec *spec, Rect rect, void *pixels, PixelLayout layout) {
  PixelLayout read = gpu_limits()->is_webgl ? (PixelLayout){4, native_layout(spec).type} : layout;
  size_t count = (size_t)rect.width * (size_t)rect.height;
  void *raw = are_same(read, layout) ? NULL : memory_resize(NULL, count, layout_pixel_bytes(read));
  glReadPixels(rect.x, rect.y, rect.width, rect.height,
               spec->is_depth ? GL_DEPTH_COMPONENT : layout_gl_channels(read), layout_gl_type(read),
               raw ? raw : pixels);
  if (raw) convert(raw, read, pixels, layout, count, false);
  free(raw);
}
