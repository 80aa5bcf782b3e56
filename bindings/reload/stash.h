// What a save removes from the running state. Whatever had changed while running is named, and a variable or
// a named field is set aside for a while, so that commenting it out and back loses nothing.
#pragma once

#include "reload/merge.h"

// These two bracket merge_apply and merge_rebind. The second adds the stashes to the new run's graph, and
// returns them for the next base.
void stash_begin(Merge *merge);
Stashes stash_finish(const Merge *merge);
// Says that a field of an old node is being removed, and what it holds by now.
void stash_drop(const Merge *merge, int holder, const Field *field, Value running);
