// The running state just before a save is merged into it.
#pragma once

#include "graph/graph.h"

typedef struct {
  Graph *graph;
  size_t reachable; // later nodes are objects of the base that the sketch has let go of
  int *of_base;     // the node for each of the base's objects
} Snapshot;

// Starts a graph from the parts of the current environment. The caller scans it, and frees it.
Graph *snapshot_environment(lua_State *L, bool is_base);
// Records the current environment and all the objects of `base`. The caller calls snapshot_free.
Snapshot snapshot_take(const Graph *base);
void snapshot_free(Snapshot *snapshot);
