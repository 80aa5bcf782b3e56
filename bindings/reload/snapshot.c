#include "reload/snapshot.h"

#include "host/environment.h"
#include "reload/access.h"

Graph *snapshot_environment(lua_State *L, bool comparable) {
  Graph *graph = graph_new(L, comparable);
  for (int part = ENVIRONMENT_GLOBALS; part <= ENVIRONMENT_STRING_METATABLE; part++) {
    environment_push_part(L, part);
    graph_take(graph, false);
  }
  graph_scan(graph);
  return graph;
}

Snapshot snapshot_take(const Graph *base) {
  Graph *graph = snapshot_environment(base->L, false);
  Snapshot snapshot = {.graph = graph, .reachable = graph->nodes.count};
  for (int i = 0; i < (int)base->nodes.count; i++) {
    const Node *node = &base->nodes.items[i];
    if (node->kind == NODE_PLAIN || graph_find(graph, node->id) >= 0) continue;
    access_push_node(base, i);
    graph_take(graph, false);
  }
  graph_scan(graph);
  ARRAY_EACH (node, graph->nodes) {
    Handle *box = node->kind == NODE_BOX ? (Handle *)node->id : NULL;
    if (box) ARRAY_PUSH(snapshot.boxes, (BoxContents){box, object_retain(box->object)});
  }
  return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
  ARRAY_EACH (contents, snapshot->boxes) object_drop(contents->object);
  ARRAY_FREE(snapshot->boxes);
  graph_free(snapshot->graph);
}

static void empty_table(const Graph *graph, int node) {
  lua_State *L = graph->L;
  access_push_node(graph, node);
  for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, -4)) {
    lua_copy(L, -2, -1);
    lua_pushnil(L);
  }
  lua_pop(L, 1);
}

void snapshot_restore(const Snapshot *snapshot) {
  const Graph *graph = snapshot->graph;
  ARRAY_EACH (contents, snapshot->boxes) OBJECT_ASSIGN(contents->box->object, contents->object);
  for (int i = 0; i < (int)graph->nodes.count; i++) {
    const Node *node = &graph->nodes.items[i];
    if (node->kind == NODE_FUNCTION || node->kind == NODE_THREAD) continue;
    if (node->kind == NODE_TABLE) {
      empty_table(graph, i);
      access_push(graph, node->metatable < 0 ? (Value){0} : object_value(node->metatable));
      access_set_metatable(graph, i);
    }
    EACH_FIELD (field, graph, i) {
      access_push(graph, field->key);
      access_push(graph, field->value);
      access_set(graph, i);
    }
  }
}
