// A list of what came into each frame from outside, packed so that an hour takes a few megabytes.
#pragma once

#include "base/array.h"
#include "window/input.h"

#include <stdint.h>

// The fields are those of a Frame (render/frame.h). The input's `untaken` is not kept.
typedef struct {
  double step, time, unix_time, date[4];
  double pixels[2], density;
  Input input;
} Moment;

// All zeros is an empty one.
typedef struct {
  int count;
  ARRAY(uint8_t) bytes;
  ARRAY(size_t) blocks; // where each run of moments that can be unpacked alone begins
  Moment last;
  // The last one that was asked for, which makes reading in order quick.
  struct {
    int count; // of those up to and including it
    size_t end;
    Moment moment;
  } read;
} Moments;

void moments_append(Moments *moments, const Moment *moment);
// The result is good until the next call.
const Moment *moments_get(Moments *moments, int index);
// Keeps the first `count`.
void moments_truncate(Moments *moments, int count);
Moments moments_copy(const Moments *moments);
void moments_free(Moments *moments);
