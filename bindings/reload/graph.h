// A record of every Lua object that can be reached at one moment, with a shallow copy of what each holds.
// A graph keeps its objects alive until graph_free.
#pragma once

#include "base/array.h"
#include "base/map.h"

#include <lua.h>
#include <stdbool.h>

typedef enum {
  NODE_PLAIN,    // a string or a library function, which is only ever compared
  NODE_TABLE,    // fields are its own
  NODE_FUNCTION, // written in Lua; field n is the cell of upvalue n
  NODE_CELL,     // a captured local, whose value is field 1
  NODE_CLOSURE,  // written in C; field n is upvalue n
  NODE_THREAD,   // fields are its frames' functions and locals
  NODE_BOX,      // a GPU object
  NODE_USERDATA, // any other: a vector, a matrix, a file
} NodeKind;

typedef enum { IS_NIL, IS_INTEGER, IS_FLOAT, IS_BOOLEAN, IS_PLAIN, IS_OBJECT } ValueForm;

// Plain values are equal when their bits are. An object's bits are its node.
typedef struct {
  uint64_t bits;
  int node; // -1 unless the form is IS_PLAIN or IS_OBJECT
  ValueForm form;
} Value;

typedef struct {
  Value key, value;
} Field;

typedef struct {
  const void *id;
  uint64_t content_hash; // a plain value's contents; how a box or a thread was made; a cell's file and name
  const char *name;      // a cell's
  size_t first;          // of its fields
  int count;
  int metatable; // or -1
  int references;
  int upvalue; // a cell is this upvalue of the function that stands for it
  NodeKind kind;
  bool of_file; // a cell that is declared outside every function
} Node;

typedef struct {
  lua_State *L;
  int anchors;     // a registry reference to the list of objects
  bool comparable; // it has content hashes, and each node's fields are in order; a snapshot needs neither
  ARRAY(Node) nodes;
  ARRAY(Field) fields;
  Map by_id;
  size_t scanned;
} Graph;

Graph *graph_new(lua_State *L, bool comparable);
void graph_free(Graph *graph);
// The two halves of graph_free: the first touches only the Lua heap, and the second never does.
void graph_let_go(const Graph *graph);
void graph_discard(Graph *graph);
// The copy shares the list of objects, so only one of the two may be used with any one heap.
Graph *graph_copy(const Graph *graph);
size_t graph_bytes(const Graph *graph);
// Pops a value and records it. What it holds is recorded by the next graph_scan.
Value graph_take(Graph *graph, bool as_key);
void graph_scan(Graph *graph);
// Adds a field to a table's node, or changes it.
void graph_set_field(Graph *graph, int node, Field field);
// Pops an object that from now on stands in the node's place.
void graph_rebind(Graph *graph, int node);

// An index for each node, all -1. The caller frees it.
int *graph_new_indices(const Graph *graph);

// -1 for an object that is not in the graph.
static inline int graph_find(const Graph *graph, const void *id) {
  return map_get(&graph->by_id, (uintptr_t)id);
}

#define EACH_FIELD(field, graph, node)                                                                       \
  for (const Field *(field) = graph_fields(graph, node),                                                     \
                   *field##_end = (field) + (graph)->nodes.items[node].count;                                \
       (field) < field##_end; (field)++)

static inline const Field *graph_fields(const Graph *graph, int node) {
  return graph->fields.items + graph->nodes.items[node].first;
}

static inline Value object_value(int node) { return (Value){(uint64_t)node, node, IS_OBJECT}; }

static inline bool same_value(Value a, Value b) { return a.form == b.form && a.bits == b.bits; }

// These two need a comparable graph.
// NULL where the node has no such key.
const Field *graph_field(const Graph *graph, int node, Value key);

// A table's fields with keys that count up from 1, or from 0, which lie side by side.
typedef struct {
  const Field *items;
  int count;
} List;

List graph_list(const Graph *graph, int node);

static inline bool list_holds(List list, const Field *field) {
  return list.count && field >= list.items && field < list.items + list.count;
}

// A thread's field has the key level * THREAD_SLOTS + n for local n, where 0 is the frame's function. A
// loop's hidden state has the negative of that.
enum { THREAD_SLOTS = 1024 };
