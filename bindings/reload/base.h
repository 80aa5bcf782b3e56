// What the last good run of the top level built, against which the next save is compared. It is rewound with
// the Lua heap: checkpoints share a base, and one that is shared never changes.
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
// The same for a caller that adds to it.
Graph *base_graph_to_change(void);
// Takes the graph over, and lets go of the last one. `graph` may be NULL.
void base_replace(Graph *graph);
// These three need a base. The second takes the notes over, and must directly follow base_replace.
const BaseNotes *base_notes(void);
void base_add_notes(BaseNotes notes);
// Pushes a table from each file's path to the text that the base was built from.
void base_push_texts(lua_State *L);
// Adds the texts of the files that have been loaded since.
void base_add_texts(lua_State *L);
