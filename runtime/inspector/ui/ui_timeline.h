// The time bar's two strips: the bar itself, and the lane under it that holds the loop.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Every place is in seconds.
typedef struct {
  double end;      // of the bar, which starts at 0
  double now;      // the playhead
  double recorded; // how far the recording goes
  double loop[2];  // equal where there is none
  const double *checkpoints, *saves;
  size_t checkpoint_count, save_count;
} UiTimeline;

typedef struct {
  bool is_hovered, is_held;
  bool was_pressed, was_released, has_dragged;
  double time;  // under the mouse
  double reach; // how near a time must be for the mouse to be on it
} UiGrip;

// They go one under the other, in this order. `name` is for the control protocol.
UiGrip ui_timeline(const char *name, const UiTimeline *timeline);
UiGrip ui_loop_lane(const char *name, const UiTimeline *timeline);
