// What the script calls the things in a graph.
#pragma once

#include "graph/graph.h"

// Each of these three is all zeros where there is no such text.
Span graph_string(const Graph *graph, Value value);
Span graph_cell_name(const Graph *graph, int cell);
// The nearest variable or named field on the way to a node.
Span graph_name(const Graph *graph, int node);
// The name_hash of a cell's name or of a field's key, or 0 for a key that is no string.
uint64_t graph_place_name(const Graph *graph, int holder, const Field *field);
// Whether the node was first reached in a table, under a key that is no string.
bool graph_is_item(const Graph *graph, int node);
// Whether the value is a function that starts on that line.
bool graph_is_defined_at(const Graph *graph, Value value, const char *path, int line);

// An index of the files' locals, which the caller frees.
Map graph_index_cells(const Graph *graph);
// -1 unless the file has exactly one such local.
int graph_find_cell(const Map *cells, const char *path, Span name);
