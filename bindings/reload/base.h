// What the last good run of the top level built, against which the next save is compared. It is rewound with
// the Lua heap: checkpoints share a base, which never changes.
#pragma once

#include "graph/graph.h"

// A variable or field that a save has removed, and that a later one may bring back.
typedef struct {
  int home;  // the table that had it, or -1 for a local
  int table; // a node with that one field, whose object holds the running value
  int age, weight;
} Stash;

// What a field held at the last save.
typedef struct {
  uint64_t place;
  double value;
  bool is_integer;
} Number;

typedef ARRAY(Stash) Stashes;
typedef ARRAY(Number) Numbers;
typedef ARRAY(uint64_t) Lacking;

// What the save that made a base leaves for the next.
typedef struct {
  double size[2]; // of the window, as its top level saw it
  Stashes stashes;
  Numbers numbers;
  Lacking new_fields; // the names that it added to constructors
} BaseNotes;

// Its objects are the running ones. NULL where no top level has run to its end.
const Graph *base_graph(void);
// That graph, and then what each late module has added since. The caller frees the list.
typedef ARRAY(const Graph *) Graphs;
Graphs base_graphs(void);
// These two need a base.
const BaseNotes *base_notes(void);
// Pushes a table from each file's path to the text that the base was built from.
void base_push_texts(lua_State *L);

// Each of these takes its arguments over. The first two let go of the last base, and take NULL for none.
void base_replace(Graph *graph);
void base_succeed(Graph *graph, BaseNotes notes);
void base_add(Graph *addition);
