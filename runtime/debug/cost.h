// What each frame costs: its time, the script's share, and the GPU's time for each pass. Off, which it is
// unless the inspector asks, it reads no clock and makes no query.
#pragma once

#include "render/shader.h"

enum { COST_FRAMES = 180, COST_MAX_PASSES = 96, COST_MAX_NAME = 128 };

// A pass of an effect, a compute shader, or all the other draws into one canvas.
typedef struct {
  char name[COST_MAX_NAME];
  uint64_t canvas; // the number of such a canvas, or 0
  int draw_calls;
  double seconds; // a running mean, in those that cost_passes gives
} PassCost;

// Times are seconds.
typedef struct {
  double whole; // until the next frame began; where none followed at once, the time that it took to run
  double script, gpu;
  size_t draw_calls, vertices;
} FrameCost;

// Turning it off forgets everything.
void cost_measure(bool on);

// `runs_on` is false for a step or a redraw. A frame that is not `good` is left out.
void cost_begin_frame(bool runs_on);
void cost_end_frame(bool good);
// A frame starts outside the script. These two nest, in either order.
void cost_enter_script(void);
void cost_leave_script(void);
// Whether a frame is being measured, and its time now counts for the script. A signal handler may ask.
bool cost_is_in_script(void);

// Takes in the frames that the GPU has finished, without waiting for any. Returns whether that was all of
// them.
bool cost_collect(void);
// The frames collected, oldest first, and the passes of the latest in their order. Both return how many.
size_t cost_frames(const FrameCost **frames);
size_t cost_passes(const PassCost **passes);
