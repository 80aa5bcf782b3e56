// A list of what came into each frame from outside, packed so that an hour takes a few megabytes.
#pragma once

#include "base/array.h"
#include "window/input.h"

#include <stdint.h>

// The fields are those of a Frame (render/frame.h). The input's `untaken` and `is_captured` are not kept.
typedef struct {
  double step, time, unix_time, date[4];
  double pixels[2], density;
  Input input;
} TakeFrame;

// All zeros is an empty one.
typedef struct {
  int count;
  ARRAY(uint8_t) bytes;
  ARRAY(size_t) blocks; // where each run of frames that can be unpacked alone begins
  TakeFrame last;
  // The last one that was asked for, which makes reading in order quick.
  struct {
    int count; // of those up to and including it
    size_t end;
    TakeFrame frame;
  } read;
} TakeFrames;

void take_frames_append(TakeFrames *frames, const TakeFrame *frame);
// The result is good until the next call.
const TakeFrame *take_frames_get(TakeFrames *frames, int index);
// Keeps the first `count`.
void take_frames_truncate(TakeFrames *frames, int count);
TakeFrames take_frames_copy(const TakeFrames *frames);
void take_frames_free(TakeFrames *frames);
