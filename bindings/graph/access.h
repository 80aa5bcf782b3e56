// Reaching the live objects behind a graph's nodes. No metamethod ever runs.
#pragma once

#include "graph/graph.h"
#include "lua/internals_objects.h"

// A cell is pushed as the function that holds it.
static inline void access_push_node(const Graph *graph, int node) {
  stack_push(graph->L, (lua_Integer)(uintptr_t)graph->nodes.items[node].object, graph->nodes.items[node].tag);
}

void access_push(const Graph *graph, Value value);
// Replaces the key on top of the stack with what a table or a cell holds under it now.
void access_get(const Graph *graph, int node);
// Pops a key and a value, and stores them in a table, a cell, a closure or a thread's local.
void access_set(const Graph *graph, int node);
// Pops a table or nil.
void access_set_metatable(const Graph *graph, int node);
