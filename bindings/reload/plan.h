// Decides what becomes of each object of the new run: whether a running object stands in for it, and which.
#pragma once

#include "reload/match.h"
#include "reload/snapshot.h"

typedef enum {
  FATE_NEW,      // it is used as it is
  FATE_KEPT,     // the running object stays, and takes in the differences
  FATE_REPLACES, // it takes the running object's place: a function, or something that starts over
} Fate;

typedef struct {
  Fate fate;
  bool differs;     // from its counterpart, in a way that cannot be merged
  bool taken_over;  // it differs, but has taken over the running object's contents, so nothing is lost
  int own, running; // snapshot nodes: its counterpart's object, and the one that its variable holds now
  int holder;       // the node through which it was reached, or -1
  const Field *place;
} Verdict;

typedef struct {
  const Match *match;
  const Snapshot *snapshot;
  Verdict *verdicts; // one for each node of the new run
  bool *at_home;     // for each old node: some place that it started in still holds it
  ARRAY(int) order;  // the nodes that are not new, holders first
} Plan;

// The caller calls plan_free.
Plan plan_merge(const Match *match, const Snapshot *snapshot);
void plan_free(Plan *plan);
