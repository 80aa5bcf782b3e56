// Decides what becomes of each object of the new run: whether a running object stands in for it, and which.
#pragma once

#include "graph/snapshot.h"
#include "reload/match.h"

typedef enum {
  FATE_NEW,      // it is used as it is
  FATE_KEPT,     // the running object stays, and takes in the differences
  FATE_REPLACES, // it takes the running object's place: a function, or something that starts over
} Fate;

typedef struct {
  Fate fate;
  bool differs;    // from its counterpart, in a way that cannot be merged
  bool taken_over; // it differs, but has taken over the running object's contents, so nothing is lost
  bool is_reached;
  int own, running; // snapshot nodes: its counterpart's object, and the one that its variable holds now
} Verdict;

typedef struct {
  const Match *match;
  const Snapshot *snapshot;
  Verdict *verdicts;   // one for each node of the new run
  bool *at_home;       // for each old node: some place that it started in still holds it
  bool *is_top_levels; // for each running node: the top level made it
  ARRAY(int) order;    // the nodes that are not new, holders first
} Plan;

// The caller calls plan_free.
Plan plan_merge(const Match *match, const Snapshot *snapshot);
void plan_free(Plan *plan);

static inline bool plan_keeps(const Plan *plan, int fresh) {
  return fresh >= 0 && plan->verdicts[fresh].fate == FATE_KEPT;
}

static inline bool plan_starts_over(const Plan *plan, Value fresh) {
  return fresh.form == IS_OBJECT && plan->verdicts[fresh.node].differs;
}

// Whether a value of the snapshot is that of the old run.
static inline bool plan_is_untouched(const Plan *plan, Value old, Value running) {
  if (old.form != IS_OBJECT || running.form != IS_OBJECT) return same_value(old, running);
  return plan->snapshot->of_base[old.node] == running.node;
}

// The snapshot's node that stands for an old one.
int plan_running_holder(const Plan *plan, int old);
// What a snapshot's node holds under a key of either run's graph.
Value plan_running_value(const Plan *plan, int running, const Graph *graph, Value key);
// What the snapshot holds where a move starts.
Value plan_moved_value(const Plan *plan, const Move *move);
// Whether a table of either run has a class, or fields that the code names, unlike a set or a grid's row.
bool plan_is_record(const Plan *plan, const Graph *graph, int node);
