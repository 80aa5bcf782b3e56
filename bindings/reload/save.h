// Merging what a run of the top level has built into the running sketch. Nothing here can be undone, except
// by restoring a checkpoint.
#pragma once

#include "base/text.h"
#include "graph/graph.h"
#include "session/fault.h"

// Records the current environment, in which a top level has just run. The result goes to base_replace after a
// first run, and to save_merge after any other.
Graph *save_record(lua_State *L);
// The running environment must be current again. Makes `fresh` the base, and appends to `line` what started
// over or was dropped, as in "; started over: a, b.c". Returns whether the edit changed more than comments
// and spacing.
bool save_merge(Graph *fresh, Text *line);
// If a frame has failed because objects older than the base lack a new field, adds that to the message.
void save_explain(Fault *fault);
