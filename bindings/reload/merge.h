// Carries out a plan: new code replaces old, and the differences go into the running state.
#pragma once

#include "names.h"

// Afterwards the new run's graph describes the running objects, and so is the base for the next save.
void merge_apply(const Plan *plan, Names *started_over);
