#include "graph/exchange.h"

#include "graph/access.h"
#include "graph/scan.h"

Exchange exchange_new(const Graph *graph) {
  return (Exchange){graph, memory_new(graph->nodes.count, sizeof(Successor)), false,
                    graph_new(graph->L, false)};
}

void exchange_free(Exchange *exchange) {
  free(exchange->successors);
  graph_free(exchange->made);
}

void exchange_take(Exchange *exchange, int node) {
  exchange->successors[node] = (Successor){exchange->made, graph_take(exchange->made, false).node};
}

static bool gives_way(const Exchange *exchange, Value value) {
  return value.node >= 0 && exchange->successors[value.node].graph;
}

void exchange_push(const Exchange *exchange, Value value) {
  if (gives_way(exchange, value))
    access_push_node(exchange->successors[value.node].graph, exchange->successors[value.node].node);
  else
    access_push(exchange->graph, value);
}

void exchange_within(const Exchange *exchange, int node, bool spare_loops) {
  const Graph *graph = exchange->graph;
  const Node *holder = &graph->nodes.items[node];
  EACH_FIELD (field, graph, node) {
    if (!holder->holds_objects && !exchange->has_strings) break;
    bool moves = gives_way(exchange, field->key);
    if (!moves && !gives_way(exchange, field->value)) continue;
    if (spare_loops && holder->kind == NODE_THREAD && (lua_Integer)field->key.bits < 0) continue;
    if (moves) {
      access_push(graph, field->key);
      lua_pushnil(graph->L);
      access_set(graph, node);
    }
    exchange_push(exchange, field->key);
    exchange_push(exchange, field->value);
    access_set(graph, node);
  }
  if (!gives_way(exchange, object_value(holder->metatable))) return;
  exchange_push(exchange, object_value(holder->metatable));
  access_set_metatable(graph, node);
}
