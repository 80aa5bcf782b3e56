// The log of this run: all that came into each frame from outside, and how the parameters were moved. It
// outlasts restores and replays, and goes when other files are opened.
#pragma once

#include "formats/take/take_data.h"
#include "render/frame.h"

// Begins the log again, for a restart: empty, or as the file of --take has it. Tuned values carry over.
// `top_level` is the frame that the top level would run in now.
void take_begin(const Frame *top_level);
// The frame for the top level to run in, after take_begin and in a replay. Call take_tune(0) first.
Frame take_top_level(void);

// Frames 0 to take_length() - 1 are held.
int take_length(void);
// A PHASE_STEP frame. Reading in order is quickest, and any other costs at most about 50 microseconds.
Frame take_frame(int number);
// Adds a frame that has run through, as number take_length().
void take_append(const Frame *frame);
// Forgets the frames from `length` on. A value tuned by hand in those frames is kept, and starts there.
void take_truncate(int length);

// Logs what has been tuned by hand since the last call, and then gives the parameters their values for this
// frame. Call it before every frame, new or recorded, ahead of the reload that obeys parameters_take_tuning;
// before a seek leaves a frame; and after a restore. A change made among recorded frames holds from there on,
// or from the start of the loop.
void take_tune(int number);
// Fills in the frames and the tracks, for the caller to free.
void take_copy(Take *copy);
