// Small tests of a colour.
#pragma once

#include "check/private.h"

#include <math.h>

// High-range light seldom passes the first, and colours in 0 to 255 mostly pass both.
enum { BRIGHT = 24, BLINDING = 100 };

static inline float brightest(const float color[3]) { return fmaxf(color[0], fmaxf(color[1], color[2])); }

static inline bool is_whole(const float color[3]) {
  return color[0] == floorf(color[0]) && color[1] == floorf(color[1]) && color[2] == floorf(color[2]);
}

static inline bool has_nan(const float color[4], int channels) {
  for (int i = 0; i < channels; i++)
    if (isnan(color[i])) return true;
  return false;
}

static inline bool holds_floats(Format format) { return format_layout(format).type >= CHANNEL_HALF; }
