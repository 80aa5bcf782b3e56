#include "reload/base.h"

#include "base/root.h"

typedef struct {
  Graph *graph;
  int copies; // checkpoints that hold it
} Base;

static struct {
  Base *current;
  size_t former_bytes; // of the bases that only checkpoints hold
} bases;

static void discard_if_unused(Base *base) {
  if (!base || base == bases.current || base->copies) return;
  if (bases.former_bytes) bases.former_bytes -= graph_bytes(base->graph);
  graph_discard(base->graph);
  free(base);
}

static void make_current(Base *next) {
  Base *last = bases.current;
  if (last) bases.former_bytes += graph_bytes(last->graph);
  if (next && (next->copies || next == last)) bases.former_bytes -= graph_bytes(next->graph);
  bases.current = next;
  discard_if_unused(last);
}

static Base *new_base(Graph *graph) {
  Base *base = memory_new(1, sizeof *base);
  base->graph = graph;
  return base;
}

static void release(void) { make_current(NULL); }
ROOT_STATE(bases, LIFETIME_RUN, release)

static void *copy(void) {
  if (bases.current) bases.current->copies++;
  return bases.current;
}

static void restore(const void *base) { make_current((Base *)base); }

static void free_copy(void *copied) {
  Base *base = copied;
  if (base) base->copies--;
  discard_if_unused(base);
}

static size_t bytes(void) { return bases.former_bytes; }

static const Rewinder REWINDER = {copy, restore, free_copy, bytes, NULL};
ROOT_REWOUND_BY(REWINDER)

const Graph *base_graph(void) { return bases.current ? bases.current->graph : NULL; }

Graph *base_graph_to_change(void) {
  if (bases.current && bases.current->copies) make_current(new_base(graph_copy(bases.current->graph)));
  return bases.current ? bases.current->graph : NULL;
}

void base_replace(Graph *graph) {
  if (bases.current) graph_let_go(bases.current->graph);
  make_current(graph ? new_base(graph) : NULL);
}
