#include "debug/value_picture.h"

#include "base/memory.h"
#include "debug/preview.h"
#include "glsl/rewrite/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLES = 1 << 14, HATCH_PERIOD = 8 };

typedef float Texel[4];

// Each is lighter than the one before, so the ramp reads without its hues too.
void value_picture_ramp(float share, float color[3]) {
  static const float STOPS[][3] = {{0.03F, 0.04F, 0.16F},
                                   {0.2F, 0.2F, 0.58F},
                                   {0.1F, 0.55F, 0.62F},
                                   {0.55F, 0.8F, 0.42F},
                                   {1, 0.97F, 0.75F}};
  size_t last = COUNT_OF(STOPS) - 1;
  float position = share * (float)last;
  const float *low = STOPS[(int)floorf(position)], *high = STOPS[(int)ceilf(position)];
  for (int i = 0; i < 3; i++) color[i] = low[i] + (high[i] - low[i]) * (position - floorf(position));
}

// The clear canvas and a shader that never passed the watch both leave something like GLSL_NO_VALUE.
static bool has_value(const Texel texel) { return !(fabsf(texel[0] / GLSL_NO_VALUE - 1) < 1e-3F); }

static int compare(const void *left, const void *right) {
  float a = *(const float *)left, b = *(const float *)right;
  return (a > b) - (a < b);
}

static void fit_range(ValuePicture *picture, Texel *texels, size_t count, int numbers, bool trims) {
  ARRAY(float) samples = {0};
  size_t stride = count / MOST_SAMPLES | 1;
  picture->least = INFINITY;
  picture->most = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    for (int k = 0; k < numbers && has_value(texels[i]); k++) {
      if (!isfinite(texels[i][k])) continue;
      picture->least = fminf(picture->least, texels[i][k]);
      picture->most = fmaxf(picture->most, texels[i][k]);
      if (trims && i % stride == 0) ARRAY_PUSH(samples, texels[i][k]);
    }
  }
  if (samples.count) {
    qsort(samples.items, samples.count, sizeof(float), compare);
    picture->least = samples.items[samples.count / 100];
    picture->most = samples.items[samples.count - 1 - samples.count / 100];
  }
  ARRAY_FREE(samples);
}

static void find_color(const ValuePicture *picture, const Texel texel, int numbers, float color[3]) {
  double span = (double)picture->most - picture->least;
  for (int k = 0; k < numbers; k++) {
    if (!isfinite(texel[k])) {
      memcpy(color, FLAW_COLORS[flaw_of(texel[k])], 3 * sizeof *color);
      return;
    }
    color[k] = span > 0 ? (float)fmin(fmax(((double)texel[k] - picture->least) / span, 0), 1) : 0.5F;
  }
  if (numbers == 1) value_picture_ramp(color[0], color);
}

void value_picture_paint(ValuePicture *picture, Texture *values, int numbers, bool trims) {
  TextureSpec spec = {values->spec.width, values->spec.height, .filter = FILTER_NEAREST,
                      .is_uncharged = true};
  size_t width = (size_t)spec.width, count = width * (size_t)spec.height;
  Texel *texels = memory_resize(NULL, count, sizeof *texels);
  uint8_t(*bytes)[4] = memory_resize(NULL, count, sizeof *bytes);
  texture_read(values, texture_rect(values), texels, format_layout(FORMAT_RGBA32F));
  if (numbers > 3) numbers = 3;
  fit_range(picture, texels, count, numbers, trims);
  for (size_t i = 0; i < count; i++) {
    float hatch = (i % width + i / width) % HATCH_PERIOD < 2 ? 0.2F : 0.12F, color[3] = {0};
    if (has_value(texels[i])) find_color(picture, texels[i], numbers, color);
    for (int k = 0; k < 3; k++)
      bytes[i][k] = (uint8_t)lroundf(UINT8_MAX * (has_value(texels[i]) ? color[k] : hatch));
    bytes[i][3] = UINT8_MAX;
  }
  Error ignored;
  object_drop(picture->texture);
  picture->texture = texture_new(&spec, bytes, format_layout(FORMAT_RGBA8), &ignored);
  free(bytes);
  free(texels);
}
