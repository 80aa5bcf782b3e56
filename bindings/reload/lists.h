// Merges a list three ways. The top level's items follow the edit wherever they have moved to, those that the
// sketch has removed stay away, and those that it has added stay.
#pragma once

#include "reload/merge.h"

// Whether a kept table's items are merged as a list. Otherwise its integer keys are like any others.
bool lists_are_sequences(const Plan *plan, int fresh);
// Where each of the old run's items is in the running list, or -1. An item that has been overwritten, or
// replaced by another table, is still there. The caller frees the result.
int *lists_locate(const Plan *plan, int fresh);
void lists_merge(const Merge *merge, int fresh);
