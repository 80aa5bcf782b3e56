// What the last good run of the top level built, against which the next save is compared. It is rewound with
// the Lua heap: checkpoints share a base, and one that is shared never changes.
#pragma once

#include "reload/graph.h"

// Its objects are the running ones. NULL where no top level has run to its end.
const Graph *base_graph(void);
// The same for a caller that adds to it.
Graph *base_graph_to_change(void);
// Takes the graph over, and lets go of the last one. `graph` may be NULL.
void base_replace(Graph *graph);
