// Putting some objects in the place of others, wherever a graph's objects hold them.
#pragma once

#include "graph/graph.h"

typedef struct {
  const Graph *graph; // NULL where the node stays
  int node;
} Successor;

typedef struct {
  const Graph *graph;
  Successor *successors; // one for each of its nodes
  bool has_strings;      // or vectors, among those that give way
  Graph *made;           // holds the successors that are in no other graph
} Exchange;

// The caller calls exchange_free.
Exchange exchange_new(const Graph *graph);
void exchange_free(Exchange *exchange);
// Pops the node's successor.
void exchange_take(Exchange *exchange, int node);
// Pushes a value of the graph, or its successor.
void exchange_push(const Exchange *exchange, Value value);
// With `spare_loops`, a coroutine's `for` goes on with what it has begun on.
void exchange_within(const Exchange *exchange, int node, bool spare_loops);
