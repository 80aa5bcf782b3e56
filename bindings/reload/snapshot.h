// The running state just before a save is merged into it, and putting it back.
#pragma once

#include "lua/box.h"
#include "reload/graph.h"

typedef struct {
  Handle *box;
  void *object; // retained, in case the sketch releases it
} BoxContents;

typedef struct {
  Graph *graph;
  size_t reachable; // later nodes are objects of the base that the sketch has let go of
  ARRAY(BoxContents) boxes;
} Snapshot;

// Records the current environment. The caller frees the graph.
Graph *snapshot_environment(lua_State *L, bool comparable);
// Records the current environment and all the objects of `base`. The caller calls snapshot_free.
Snapshot snapshot_take(const Graph *base);
void snapshot_free(Snapshot *snapshot);
// Restores every table, captured local and released object. Coroutines stay where they have got to.
void snapshot_restore(const Snapshot *snapshot);
