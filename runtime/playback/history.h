// The checkpoints of a live run, kept within --history. Each is the state just before its frame, ahead of any
// save that came there. Replaying the take from one repeats the run as far as the next.
#pragma once

#include "session/checkpoint.h"

#include <stdbool.h>
#include <stddef.h>

// How the state differs from what the history would give for this frame.
typedef enum {
  CHANGE_NONE,
  CHANGE_VALUES, // of parameters, which the take holds, though later checkpoints may not
  CHANGE_EVAL,   // it can go into this frame's checkpoint
  CHANGE_CODE,   // a top level has run again, or the state is not one that the run ever had
  CHANGE_SAVE,   // the same, for saved files
} Change;

void history_note(Change change);
Change history_change(void);

// Takes a checkpoint if one is due. Call it ahead of anything that may change the code.
void history_keep_up(void);
// The same on the way to a seek's target, where dense checkpoints make the next seek quick.
void history_keep_dense(void);
// Takes one here, just after a save that has only replaced a shader or the like. If that shader fills a
// canvas with NaN, this holds the last good texels.
void history_keep_now(void);
// Takes one here, and spares it from thinning until another is pinned.
void history_pin(void);
// These two bracket a frame that is played for good. A change then becomes part of the history, and what the
// history held of later frames goes.
void history_begin_step(void);
void history_end_step(void);
// Counts the time that a frame took, against which a checkpoint's cost is weighed.
void history_add_work(double seconds);
void history_forget_after(int frame);

// The frame of the last checkpoint at or before that one, or -1.
int history_find(int frame);
// Takes a frame that history_find has given.
void history_restore(int frame);
// Undoes that, with a checkpoint of the present and its history_change.
void history_put_back(const Checkpoint *present, Change change);

// Begins another history, for a replay. history_settle keeps one of the two.
void history_set_aside(void);
void history_settle(bool keep_new);

// Counting from 0, in order; -1 past the last.
int history_checkpoint_frame(size_t index);
int history_save_frame(size_t index);
bool history_has_save_at(int frame);
