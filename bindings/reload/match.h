// Pairs the objects that the last run of the top level made with those of the new run.
#pragma once

#include "formats/lua/edit.h"
#include "graph/places.h"
#include "reload/base.h"

// Both graphs start from an environment, whose parts are their first nodes.
enum { ENVIRONMENT_NODES = 4 };

// A local, or a table's field with a string for its key.
typedef struct {
  int holder;
  const Field *field; // NULL if the top level leaves the table without it
  Span name;
} Place;

// A place of the old run that has become another in the new.
typedef struct {
  Place from, to;
} Move;

typedef struct {
  const Graph *old;
  Graph *fresh;
  const Edit *edit;
  const Stashes *stashes;
  int *old_of, *fresh_of;     // each node's counterpart, or -1
  Map old_cells, fresh_cells; // as from graph_index_cells
  ARRAY(int) named_cells;     // of the new run: locals of a file that have a counterpart
  ARRAY(Move) moves;
  Map moved_from, moved_to; // positions in `moves`, by place_key
} Match;

// The caller calls match_free; the arguments stay the caller's.
Match match_graphs(const Graph *old, Graph *fresh, const Edit *edit, const Stashes *stashes);
void match_free(Match *match);

static inline uint64_t place_key(int holder, Value key) {
  return (key.bits * 0x9E3779B97F4A7C15 + (uint64_t)holder * 2) | 1;
}

// The field of a matched node's counterpart that has the same key, or NULL.
const Field *match_old_field(const Match *match, int fresh_node, const Field *fresh_field);
const Field *match_fresh_field(const Match *match, int old_node, const Field *old_field);

// Whether the values are equal, or counterparts.
static inline bool match_agrees(const Match *match, Value old, Value fresh) {
  if (old.form != IS_OBJECT || fresh.form != IS_OBJECT) return same_value(old, fresh);
  return match->old_of[fresh.node] == old.node;
}
