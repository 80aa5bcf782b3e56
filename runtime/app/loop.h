// A live run: input, saves, frames and their pace.
#pragma once

// Runs the open app until something asks it to quit.
void loop_run(void);
// Pauses, and runs one frame with its check for saved files.
void loop_step_once(void);
