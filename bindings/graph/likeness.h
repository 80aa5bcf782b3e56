// How alike an object of the last run is to one of the new run.
#pragma once

#include "graph/graph.h"

// From 0 to 1, for two nodes of one kind.
float likeness(const Graph *old, int old_node, const Graph *fresh, int fresh_node);

// Whether two nodes have the same keys and plain values, whatever objects they hold.
bool look_alike(const Graph *old, int old_node, const Graph *fresh, int fresh_node);
// Whether two tables have the same string under some key.
bool share_a_label(const Graph *old, int old_node, const Graph *fresh, int fresh_node);

// The fingerprint of a function's node.
uint64_t code_of(const Graph *graph, int node);

// A hash of a value and what it holds, a few levels deep, which is equal for objects that two runs made
// alike. `memo` starts as NULL and serves one graph; the caller frees it.
uint64_t signature(const Graph *graph, Value value, uint64_t **memo);
