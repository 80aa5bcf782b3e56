#include "graph/places.h"

#include "base/text.h"
#include "graph/access.h"

enum { MAX_STEPS = 8, REPEATED = INT32_MAX };

Span graph_string(const Graph *graph, Value value) {
  const Node *node = value.form == IS_PLAIN ? &graph->nodes.items[value.node] : NULL;
  return node && node->name ? (Span){node->name, node->name + node->length} : (Span){0};
}

Span graph_cell_name(const Graph *graph, int cell) {
  const char *name = graph->nodes.items[cell].name;
  return (Span){name, name + strlen(name)};
}

Span graph_name(const Graph *graph, int node) {
  for (int step = 0; step < MAX_STEPS && node >= 0; step++, node = graph->nodes.items[node].holder) {
    if (graph->nodes.items[node].kind == NODE_CELL) return graph_cell_name(graph, node);
    if (graph->nodes.items[node].key >= 0)
      return graph_string(graph, (Value){0, graph->nodes.items[node].key, IS_PLAIN});
  }
  return (Span){0};
}

uint64_t graph_place_name(const Graph *graph, int holder, const Field *field) {
  if (graph->nodes.items[holder].kind == NODE_CELL) return name_hash(graph_cell_name(graph, holder));
  return field->key.form == IS_PLAIN ? field->key.bits : 0;
}

bool graph_is_item(const Graph *graph, int node) {
  const Node *item = &graph->nodes.items[node];
  return item->key < 0 && item->holder >= 0 && graph->nodes.items[item->holder].kind == NODE_TABLE;
}

bool graph_is_defined_at(const Graph *graph, Value value, const char *path, int line) {
  if (value.form != IS_OBJECT || graph->nodes.items[value.node].kind != NODE_FUNCTION) return false;
  lua_Debug info;
  access_push(graph, value);
  lua_getinfo(graph->L, ">S", &info);
  return info.linedefined == line && info.source[0] == '@' && strcmp(info.source + 1, path) == 0;
}

Map graph_index_cells(const Graph *graph) {
  Map cells = {0};
  for (size_t i = 0; i < graph->nodes.count; i++) {
    if (!graph->nodes.items[i].of_file || graph->nodes.items[i].dormant) continue;
    int *slot = map_slot(&cells, graph->nodes.items[i].content_hash);
    *slot = *slot < 0 ? (int)i : REPEATED;
  }
  return cells;
}

int graph_find_cell(const Map *cells, const char *path, Span name) {
  int cell = map_get(cells, graph_hash_cell(path, strlen(path), name));
  return cell == REPEATED ? -1 : cell;
}
