// Samples to analyse, from a voice or a microphone.
#pragma once

#include "sound/samples.h"

typedef struct {
  void (*read)(const void *source, int64_t first, size_t count, Stereo *out);
  const void *source;
  uint64_t identity; // the same for as long as the same times give the same samples
} Signal;

typedef enum { MIX_LEFT, MIX_RIGHT, MIX_BOTH, MIX_KINDS } Mix;

static inline float mix_down(const Stereo sample, Mix mix) {
  return mix == MIX_BOTH ? (sample[0] + sample[1]) / 2 : sample[mix];
}

static inline int64_t divide_down(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}
