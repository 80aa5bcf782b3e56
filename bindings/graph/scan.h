// Reading Lua's objects into a graph.
#pragma once

#include "graph/graph.h"

// Pops a value and records it. What it holds is recorded by the next scan.
Value graph_take(Graph *graph, bool as_key);
void graph_scan(Graph *graph);
// Scans only what is nearest to the nodes so far, and no large table but those, so that the cost is bounded.
// The collector must be stopped.
void graph_scan_near(Graph *graph);
// Leaves the objects that pass a test as they are. The collector must be stopped.
void graph_scan_except(Graph *graph, bool (*is_left)(const void *id, const void *context),
                       const void *context);
