// A live run: input, saves, frames and their pace.
#pragma once

// Runs the open app until something asks it to quit.
void loop_run(void);
// Pauses, and runs one frame with its check for saved files.
void loop_step_once(void);
// Starts the saved files from nothing, before frame 0.
void loop_restart(void);
// Shows the last good picture, with the inspector and the standing faults over it.
void loop_present(void);
