// Gives the closures that the sketch has made while running the code that their `function` has now.
#pragma once

#include "reload/merge.h"

// Adds a new closure over the same variables to the exchange, for each whose code or lines have changed.
void closures_choose_successors(Merge *merge);
