// Carries out a plan: new code replaces old, and the differences go into the running state.
#pragma once

#include "graph/exchange.h"
#include "graph/names.h"
#include "reload/plan.h"

typedef struct {
  const Plan *plan;
  Exchange exchange; // over the snapshot
  Names *names;
  bool resized;          // the two runs saw different windows
  struct Losses *losses; // what is leaving the running state
} Merge;

// Adds the new run's functions, and whatever starts over, to the exchange.
void merge_choose_successors(Merge *merge);
// Makes the exchange, and writes the differences.
void merge_apply(const Merge *merge);
// Makes the new run's graph describe the running objects, so that it can be the next base.
void merge_rebind(const Plan *plan);

// Pushes what a value of the new run is in the running sketch.
void merge_push_fresh(const Merge *merge, Value value);
// Pushes what a field of the new run is to hold, given what it started as last time and what it is now.
void merge_push_value(const Merge *merge, int holder, const Field *field, Value old, Value running);
