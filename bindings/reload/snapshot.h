// The running state just before a save is merged into it, and putting it back.
#pragma once

#include "graph.h"

typedef struct {
  Graph *graph;
  size_t reachable; // later nodes are objects of the base that the sketch has let go of
} Snapshot;

// Records the current environment. The caller frees the graph.
Graph *snapshot_environment(lua_State *L, bool comparable);
// Records the current environment and all the objects of `base`.
Snapshot snapshot_take(const Graph *base);
// Restores every table and captured local. Coroutines stay where they have got to.
void snapshot_restore(const Snapshot *snapshot);
