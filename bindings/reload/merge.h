// Carries out a plan: new code replaces old, and the differences go into the running state.
#pragma once

#include "reload/names.h"

// Afterwards the new run's graph describes the running objects, and so is the base for the next save.
// Returns, for each object that took another's place, the snapshot's node for that other. The caller frees
// it.
Map merge_apply(const Plan *plan, Names *started_over);
// Restores the snapshot, and takes the new objects back from coroutines, which a snapshot cannot rewind.
void merge_undo(const Snapshot *snapshot, const Map *predecessors);
