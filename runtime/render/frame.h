// Everything that comes into a frame from outside. It is the only source of time and input for Lua and
// shaders. It holds no pointers, so a run can be recorded by copying its frames.
#pragma once

#include "window/input.h"

typedef enum {
  PHASE_TOP_LEVEL, // the time, the number and the input are zeros, so that every run of it is alike
  PHASE_STEP,
  PHASE_REDRAW, // the frame has been drawn before
} Phase;

typedef struct {
  Phase phase;
  int number;
  double time, step;
  Input input;
  double unix_time; // seconds since 1970
  double date[4];   // the same as year, month from 1, day, and seconds since midnight
  int pixels[2];    // the screen's, as the frame begins
  float density;

  // A recording holds none of these.
  bool is_recorded; // what controllers gave it is in the take already
  bool is_hurried;  // someone is watching it play, so it waits for no video
  bool is_replayed; // it has run before, so what it does outside the process has been done
  bool is_unseen;   // it is replayed only to reach a later frame, so it prints nothing either

  // The session fills these in, since the sketch has a say in them.
  double size[2];   // the screen's, in the mouse's units
  unsigned drawing; // counts every time that the screen is begun; 0 for the main file's top level
  unsigned serial;  // the same count for the inspector, which no restore takes back
} Frame;

const Frame *frame_now(void);
void frame_enter(const Frame *frame);
// Enters a top level inside the present frame, and returns that frame for the caller to enter again.
Frame frame_enter_top_level(void);

static inline bool frame_is_top_level(void) { return frame_now()->phase == PHASE_TOP_LEVEL; }
