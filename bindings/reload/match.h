// Pairs the objects that the last run of the top level made with those of the new run.
#pragma once

#include "reload/graph.h"

// Both graphs start from an environment, whose parts are their first nodes.
enum { ENVIRONMENT_NODES = 4 };

typedef struct {
  const Graph *old;
  Graph *fresh;
  int *old_of, *fresh_of; // each node's counterpart, or -1
  ARRAY(int) named_cells; // of the new run: locals that their file and name alone identify
} Match;

// The caller calls match_free; the graphs stay the caller's.
Match match_graphs(const Graph *old, Graph *fresh);
void match_free(Match *match);

// The field of a matched node's counterpart that has the same key, or NULL.
const Field *match_old_field(const Match *match, int fresh_node, const Field *fresh_field);
const Field *match_fresh_field(const Match *match, int old_node, const Field *old_field);
// Whether the values are equal, or counterparts.
bool match_agrees(const Match *match, Value old, Value fresh);
