#include "graph/snapshot.h"

#include "graph/access.h"
#include "graph/scan.h"
#include "host/environment.h"

Graph *snapshot_environment(lua_State *L, bool is_base) {
  Graph *graph = graph_new(L, is_base);
  for (int part = ENVIRONMENT_GLOBALS; part <= ENVIRONMENT_STRING_METATABLE; part++) {
    environment_push_part(L, part);
    graph_take(graph, false);
  }
  return graph;
}

Snapshot snapshot_take(const Graph *base) {
  Graph *graph = snapshot_environment(base->L, false);
  graph_scan(graph);
  Snapshot snapshot = {graph, graph->nodes.count, new_indices(base->nodes.count)};
  for (int i = 0; i < (int)base->nodes.count; i++) {
    const Node *node = &base->nodes.items[i];
    if (node->kind == NODE_PLAIN || (snapshot.of_base[i] = graph_find(graph, node->id)) >= 0) continue;
    access_push_node(base, i);
    graph_take(graph, false);
    if (node->kind == NODE_CELL) graph_scan(graph); // that was its function
    snapshot.of_base[i] = graph_find(graph, node->id);
  }
  graph_scan(graph);
  return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
  free(snapshot->of_base);
  graph_free(snapshot->graph);
}
