// Everything that comes into a frame from outside. It is the only source of time and input for Lua and
// shaders.
#pragma once

#include "window/input.h"

typedef enum {
  PHASE_TOP_LEVEL, // all the rest is zeros
  PHASE_STEP,
  PHASE_REDRAW, // the frame has been drawn before
} Phase;

typedef struct {
  Phase phase;
  int number;
  double time, step;
  Input input;
  double size[2];   // the screen's, in the mouse's units
  double date[4];   // year, month from 1, day, seconds since midnight
  unsigned drawing; // counts every time that the screen is begun
} Frame;

const Frame *frame_now(void);
void frame_enter(const Frame *frame);
