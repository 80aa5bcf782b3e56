// Works out which constructor made each table that the sketch has made while running: from the table's keys,
// its class, its constant strings and the name of the list that holds it.
#pragma once

#include "formats/lua/constructor.h"
#include "reload/plan.h"

typedef ARRAY(int) Instances;

// Returns the snapshot's nodes for each of the old program's constructors. The caller frees each and all.
Instances *origins_find(const Plan *plan, const Constructors *constructors);
