// Which item of a list that the new run made is which of the last run's, going by their contents and places.
#pragma once

#include "graph/graph.h"

typedef struct {
  const Graph *graph;
  List list;
  uint64_t **signatures; // as for `signature`
} Items;

// For each fresh item that is an object, the index of the old one that it is most like, or -1. The caller
// frees the result. Without `in_order`, their positions mean nothing.
int *items_correspond(Items old, Items fresh, bool in_order);
