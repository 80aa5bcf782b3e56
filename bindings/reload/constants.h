// Carries an edited string or vector, such as a palette's entry, to the copies that the sketch has made of
// it.
#pragma once

#include "reload/merge.h"

// Adds them to the exchange.
void constants_choose_successors(Merge *merge);
