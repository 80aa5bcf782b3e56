// A copy of all that a sketch can change: the rewound states on the root, and the contents of objects.
#pragma once

#include <stddef.h>

typedef struct Checkpoint Checkpoint;

// Both come only between frames.
Checkpoint *checkpoint_take(void);
// Takes any checkpoint of this run, in any order and any number of times.
void checkpoint_restore(const Checkpoint *checkpoint);
// The same, except that the picture and the parameters in view stay as they are.
void checkpoint_restore_behind_picture(const Checkpoint *checkpoint);
// Accepts NULL. A run's checkpoints must be freed by the time that it has stopped.
void checkpoint_free(Checkpoint *checkpoint);

// Of all checkpoints, with what they share counted once. An object is copied when it is next written, so this
// can grow between one checkpoint and the next.
size_t checkpoints_bytes(void);
// About what one more would add, if the sketch goes on as it has since the last.
size_t checkpoint_cost(void);
