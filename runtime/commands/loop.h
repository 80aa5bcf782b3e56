// A live run: input, saves, frames and their pace.
#pragma once

#include "base/error.h"

// Runs the open app until something asks it to quit.
void loop_run(void);
// One turn of that. Returns the time to leave until the next.
double loop_turn(void);
// Pauses, and runs one frame with its check for saved files.
void loop_step_once(void);
// Starts the saved files from nothing, before frame 0.
void loop_restart(void);
// Does that if the sketch has asked for it.
void loop_obey_restart(void);
// Shows the last good picture, with the inspector and the standing faults over it.
void loop_present(void);

// These three return once they have arrived, and keep the window alive meanwhile. They fail if a frame on the
// way does, or if the user presses Esc.

// Pauses before that frame, with everything as it was then and today's files applied.
bool loop_seek(int frame, Error *error);
// Goes to frame `first`, and back there after each frame `end` - 1, until playback_end_loop.
bool loop_repeat(int first, int end, Error *error);
// Runs the saved files from nothing, on the recorded input, up to the current frame.
bool loop_replay(Error *error);
