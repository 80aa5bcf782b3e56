// The sketch's clock, which gives each frame its number, time and step. A restart sets it back.
#pragma once

#include "render/frame.h"

static const double USUAL_STEP = 1.0 / 60;

// The frame that is being run, or else the next. Only those three fields and the phase are set.
Frame timeline_next(void);
// The same for the frame in view, to draw it again. Until one has run, it is frame 0.
Frame timeline_shown(void);
int timeline_next_number(void);

// Makes the next frame stand for so much real time, unless the step is fixed or `elapsed` is 0.
void timeline_set_elapsed(double elapsed);
// Follows a frame that has run through, be it the clock's own or a recorded one.
void timeline_move_past(const Frame *frame);
// At a fixed step, makes this frame the next one, without running those before it.
void timeline_skip_to(int number);
