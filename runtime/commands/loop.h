// A live run: input, saves, frames and their pace.
#pragma once

typedef enum { LOOP_REDRAW, LOOP_STEP, LOOP_RESTART, LOOP_REQUEST_KINDS } LoopRequest;

// Runs the open app until something asks it to quit.
void loop_run(void);
// Pauses, and runs one frame with its check for saved files.
void loop_step_once(void);
// Has it done in the next turn, since the inspector is laid out in the middle of this one.
void loop_request(LoopRequest request);
// Opens files that were dropped on the window. The list ends with NULL.
void loop_drop(const char *const *paths);
