#include "graph/graph.h"

#include "graph/access.h"

#include <lauxlib.h>

Graph *graph_new(lua_State *L, bool is_base) {
  Graph *graph = memory_new(1, sizeof *graph);
  lua_newtable(L);
  *graph = (Graph){.L = L,
                   .anchors = luaL_ref(L, LUA_REGISTRYINDEX),
                   .registry = lua_topointer(L, LUA_REGISTRYINDEX),
                   .is_base = is_base};
  ARRAY_RESERVE(graph->fields, 1);
  return graph;
}

Graph *graph_copy(const Graph *graph) {
  Graph *copy = graph_new(graph->L, graph->is_base);
  ARRAY_RESERVE(copy->nodes, graph->nodes.count);
  ARRAY_RESERVE(copy->fields, graph->fields.count);
  memcpy(copy->nodes.items, graph->nodes.items, graph->nodes.count * sizeof(Node));
  memcpy(copy->fields.items, graph->fields.items, graph->fields.count * sizeof(Field));
  copy->scanned = copy->nodes.count = graph->nodes.count;
  copy->fields.count = graph->fields.count;
  graph_index_again(copy);
  graph_anchor(copy);
  return copy;
}

size_t graph_bytes(const Graph *graph) {
  return graph->nodes.count * sizeof(Node) + graph->fields.count * sizeof(Field) +
         graph->by_id.entries.count * sizeof(int);
}

void graph_let_go(const Graph *graph) { luaL_unref(graph->L, LUA_REGISTRYINDEX, graph->anchors); }

void graph_free(Graph *graph) {
  if (!graph) return;
  graph_let_go(graph);
  graph_discard(graph);
}

void graph_discard(Graph *graph) {
  ARRAY_FREE(graph->nodes);
  ARRAY_FREE(graph->fields);
  addresses_free(&graph->by_id);
  free(graph);
}

int *new_indices(size_t count) {
  return memset(memory_resize(NULL, count + 1, sizeof(int)), 0xFF, (count + 1) * sizeof(int));
}

bool graph_hold_still(lua_State *L) {
  bool was_collecting = lua_gc(L, LUA_GCISRUNNING) == 1;
  if (was_collecting) lua_gc(L, LUA_GCSTOP);
  return was_collecting;
}

void graph_carry_on(lua_State *L, bool was_collecting) {
  if (was_collecting) lua_gc(L, LUA_GCRESTART);
}

void graph_anchor(Graph *graph) {
  enum { MANY = 1000 };
  lua_State *L = graph->L;
  // A list that is made at its full size need not grow step by step.
  if (graph->nodes.count > 2 * graph->anchored + MANY && graph->anchored < MANY) {
    lua_createtable(L, (int)(graph->nodes.count + MANY), 0);
    lua_rawseti(L, LUA_REGISTRYINDEX, graph->anchors);
    graph->anchored = 0;
  }
  lua_rawgeti(L, LUA_REGISTRYINDEX, graph->anchors);
  for (; graph->anchored < graph->nodes.count; graph->anchored++) {
    access_push_node(graph, (int)graph->anchored);
    lua_rawseti(L, -2, (lua_Integer)graph->anchored + 1);
  }
  lua_pop(L, 1);
}

static int compare_keys(const void *left, const void *right) {
  return graph_compare_keys(*(const Value *)left, *(const Value *)right);
}

static void sort_fields(Field *fields, size_t count) {
  enum { FEW = 24 };
  for (size_t i = 1; i < count; i++) {
    if (graph_compare_keys(fields[i - 1].key, fields[i].key) < 0) continue;
    if (count > FEW) {
      qsort(fields, count, sizeof *fields, compare_keys); // a field starts with its key
      return;
    }
    Field field = fields[i];
    size_t at = i;
    for (; at > 0 && graph_compare_keys(fields[at - 1].key, field.key) > 0; at--) fields[at] = fields[at - 1];
    fields[at] = field;
  }
}

void graph_close_node(Graph *graph, int index, size_t first) {
  Node *node = &graph->nodes.items[index];
  node->first = (uint32_t)first;
  node->count = (int)(graph->fields.count - first);
  sort_fields(graph->fields.items + first, (size_t)node->count);
  bool has_integer_keys = false, holds_objects = false, holds_plain = false;
  EACH_FIELD (field, graph, index) {
    has_integer_keys |= field->key.form == IS_INTEGER;
    holds_objects |= field->key.form == IS_OBJECT || field->value.form == IS_OBJECT;
    holds_plain |= field->value.form == IS_PLAIN;
  }
  node->has_integer_keys = has_integer_keys;
  node->holds_objects = holds_objects;
  node->holds_plain = holds_plain;
}

// A copied node still has its fields in `source` until graph_import comes to it.
static Value import_value(Graph *graph, const Graph *source, Value value, int *nodes) {
  if (value.node < 0) return value;
  Node node = source->nodes.items[value.node];
  if (nodes[value.node] < 0) nodes[value.node] = graph_find(graph, node.id);
  if (nodes[value.node] < 0) {
    nodes[value.node] = *addresses_slot(&graph->by_id, node.id) = (int)graph->nodes.count;
    node.holder = node.holder < 0 ? -1 : nodes[node.holder];
    node.key = node.key < 0 ? -1 : nodes[node.key];
    node.dormant = true;
    ARRAY_PUSH(graph->nodes, node);
  }
  return value.form == IS_OBJECT ? object_value(nodes[value.node])
                                 : (Value){value.bits, nodes[value.node], value.form};
}

Value graph_import(Graph *graph, const Graph *source, Value value, int *nodes) {
  Value imported = import_value(graph, source, value, nodes);
  for (; graph->scanned < graph->nodes.count; graph->scanned++) {
    Node node = graph->nodes.items[graph->scanned];
    size_t first = graph->fields.count;
    for (const Field *field = source->fields.items + node.first;
         field < source->fields.items + node.first + node.count; field++) {
      Value key = import_value(graph, source, field->key, nodes);
      ARRAY_PUSH(graph->fields, (Field){key, import_value(graph, source, field->value, nodes)});
    }
    int metatable = import_value(graph, source, object_value(node.metatable), nodes).node;
    graph->nodes.items[graph->scanned].metatable = metatable;
    graph_close_node(graph, (int)graph->scanned, first);
  }
  graph_anchor(graph);
  return imported;
}

List graph_list(const Graph *graph, int node) {
  const Node *table = &graph->nodes.items[node];
  const Field *start = graph_fields(graph, node), *end = start + table->count;
  if (table->kind == NODE_CLOSURE || table->kind == NODE_THREAD) return (List){start, table->count};
  if (table->kind != NODE_TABLE || !table->has_integer_keys) return (List){0};
  const Field *one = graph_field(graph, node, integer_value(1)), *last = one;
  if (!one) return (List){0};
  if (same_value(end[-1].key, integer_value(end - one))) last = end - 1;
  while (last + 1 < end && same_value(last[1].key, integer_value(last - one + 2))) last++;
  return (List){one, (int)(last - one) + 1};
}

bool graph_has_holes(const Graph *graph, int node) {
  if (node < 0 || !graph->nodes.items[node].has_integer_keys) return false;
  List list = graph_list(graph, node);
  const Field *at = list.count ? list.items + list.count : graph_fields(graph, node);
  for (; at < graph_fields(graph, node) + graph->nodes.items[node].count && at->key.form == IS_INTEGER; at++)
    if ((lua_Integer)at->key.bits > 0) return true;
  return false;
}

void graph_set_field(Graph *graph, int node, Field field) {
  const Field *existing = graph_field(graph, node, field.key);
  size_t first = graph->nodes.items[node].first, count = (size_t)graph->nodes.items[node].count;
  if (existing) graph->fields.items[existing - graph->fields.items] = field;
  if (first + count != graph->fields.count) { // move to the end, where there is room to grow
    ARRAY_RESERVE(graph->fields, count);
    memcpy(graph->fields.items + graph->fields.count, graph->fields.items + first, count * sizeof field);
    first = graph->fields.count;
    graph->fields.count += count;
  }
  if (!existing) ARRAY_PUSH(graph->fields, field);
  graph_close_node(graph, node, first);
}

void graph_rebind(Graph *graph, int index, const Node *running) {
  Node *node = &graph->nodes.items[index];
  node->id = running->id;
  if (node->kind != NODE_CELL)
    node->object = running->object; // a cell's function has been joined to the running cell
}

void graph_index_again(Graph *graph) {
  addresses_empty(&graph->by_id);
  for (size_t i = 0; i < graph->nodes.count; i++)
    *addresses_slot(&graph->by_id, graph->nodes.items[i].id) = (int)i;
  size_t anchored = graph->anchored;
  lua_rawgeti(graph->L, LUA_REGISTRYINDEX, graph->anchors);
  for (size_t i = 0; i < anchored; i++) {
    access_push_node(graph, (int)i);
    lua_rawseti(graph->L, -2, (lua_Integer)i + 1);
  }
  lua_pop(graph->L, 1);
}
