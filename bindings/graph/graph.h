// A record of every Lua object that can be reached at one moment, with a shallow copy of what each holds.
// A graph keeps its objects alive until graph_free.
#pragma once

#include "base/array.h"
#include "formats/lua/syntax.h"
#include "graph/addresses.h"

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
typedef struct __attribute__((packed, aligned(4))) {
  uint64_t bits;
  int node : 29; // -1 unless the form is IS_PLAIN or IS_OBJECT
  ValueForm form : 3;
} Value;

typedef struct {
  Value key, value;
} Field;

typedef struct {
  const void *id;
  void *object;          // with `tag`, what Lua keeps in a slot; for a cell, its function
  uint64_t content_hash; // a plain value's contents; how a box or a thread was made; a cell's file and name
  const char *name;      // a cell's, or a string's characters
  uint32_t first;        // of its fields
  int count;
  int metatable; // or -1
  int references;
  union {
    int upvalue; // a cell is this upvalue of the function that stands for it
    int length;  // of a string, up to a limit
  };
  int holder, key; // the node through which it was first reached, and the string that it was under; or -1
  unsigned char tag;
  NodeKind kind : 8;
  bool of_file : 1;    // a cell that is declared outside every function
  bool dormant : 1;    // only a stash holds it
  bool is_skipped : 1; // a partial scan has left its fields out
  bool is_value : 1;   // a vector or a matrix
  // These let most passes step over a plain record.
  bool has_integer_keys : 1, holds_objects : 1, holds_plain : 1;
} Node;

typedef struct {
  lua_State *L;
  int anchors;  // a registry reference to the list of objects
  bool is_base; // it also knows which cells are a file's, and how threads were made
  ARRAY(Node) nodes;
  ARRAY(Field) fields;
  Addresses by_id;
  size_t scanned, anchored;
  const void *registry;
} Graph;

Graph *graph_new(lua_State *L, bool is_base);
void graph_free(Graph *graph);
// The two halves of graph_free: the first touches only the Lua heap, and the second never does.
void graph_let_go(const Graph *graph);
void graph_discard(Graph *graph);
Graph *graph_copy(const Graph *graph);
size_t graph_bytes(const Graph *graph);
// Keeps the newest nodes' objects alive too. Unless there are only a few, the collector must be stopped.
void graph_anchor(Graph *graph);
// The collector is stopped between these two, so no finalizer, and none of the sketch's code, runs.
bool graph_hold_still(lua_State *L);
void graph_carry_on(lua_State *L, bool was_collecting);
// Gives a node the last fields, from `first` on, and puts them in order.
void graph_close_node(Graph *graph, int node, size_t first);
// Copies a value of another graph, with all that it holds, as dormant nodes. `nodes` has the counterparts
// that are known, and gains the rest.
Value graph_import(Graph *graph, const Graph *source, Value value, int *nodes);
// Adds a field to a table's node, or changes it.
void graph_set_field(Graph *graph, int node, Field field);
// Makes another graph's object stand in the node's place. The last call must be followed by
// graph_index_again.
void graph_rebind(Graph *graph, int node, const Node *running);
void graph_index_again(Graph *graph);

// The content hash of a file's local.
static inline uint64_t graph_hash_cell(const char *path, size_t length, Span name) {
  return hash_bytes(name_hash(name), path, length < 4096 ? length : 4096) | 1;
}

// So many indices, all -1. The caller frees them.
int *new_indices(size_t count);

// -1 for an object that is not in the graph.
static inline int graph_find(const Graph *graph, const void *id) { return addresses_get(&graph->by_id, id); }

#define EACH_FIELD(field, graph, node)                                                                       \
  for (const Field *(field) = graph_fields(graph, node),                                                     \
                   *field##_end = (field) + (graph)->nodes.items[node].count;                                \
       (field) < field##_end; (field)++)

static inline const Field *graph_fields(const Graph *graph, int node) {
  return graph->fields.items + graph->nodes.items[node].first;
}

static inline Value object_value(int node) { return (Value){(uint64_t)node, node, IS_OBJECT}; }

static inline Value integer_value(lua_Integer integer) { return (Value){(uint64_t)integer, -1, IS_INTEGER}; }

// A string as a key to look for. It cannot be pushed.
static inline Value name_value(Span name) { return (Value){name_hash(name), -1, IS_PLAIN}; }

#define NIL_VALUE ((Value){0, -1, IS_NIL})

static inline bool graph_is_table(const Graph *graph, Value value) {
  return value.form == IS_OBJECT && graph->nodes.items[value.node].kind == NODE_TABLE;
}

// Equal for the same object or the same plain value, whichever graph they are in, and never 0.
static inline uint64_t graph_identity(const Graph *graph, Value value) {
  if (value.form == IS_OBJECT) return (uintptr_t)graph->nodes.items[value.node].id;
  return ((value.bits ^ value.bits >> 32) * 0x9E3779B97F4A7C15 + ((uint64_t)value.form << 40)) | 1;
}

static inline bool same_value(Value a, Value b) { return a.form == b.form && a.bits == b.bits; }

static inline int graph_compare_keys(Value a, Value b) {
  if (a.form != b.form) return a.form < b.form ? -1 : 1;
  return ((int64_t)a.bits > (int64_t)b.bits) - ((int64_t)a.bits < (int64_t)b.bits);
}

// NULL where the node has no such key.
static inline const Field *graph_field(const Graph *graph, int node, Value key) {
  const Field *low = graph_fields(graph, node), *high = low + graph->nodes.items[node].count;
  while (high - low > 8) {
    const Field *middle = low + (high - low) / 2;
    *(graph_compare_keys(key, middle->key) < 0 ? &high : &low) = middle;
  }
  for (; low < high; low++)
    if (same_value(low->key, key)) return low;
  return NULL;
}

// A table's fields with keys that count up from 1, which lie side by side.
typedef struct {
  const Field *items;
  int count;
} List;

List graph_list(const Graph *graph, int node);
// Whether it has positive integer keys beyond those. `node` may be -1.
bool graph_has_holes(const Graph *graph, int node);

static inline bool list_holds(List list, const Field *field) {
  return list.count && field >= list.items && field < list.items + list.count;
}

// A thread's field has the key level * THREAD_SLOTS + n for local n, where 0 is the frame's function. A
// loop's hidden state has the negative of that.
enum { THREAD_SLOTS = 1024 };

static inline bool thread_field_is_function(const Field *field) {
  return (lua_Integer)field->key.bits % THREAD_SLOTS == 0;
}
