// Brings back the numbers that have become NaN, at the save that may have mended the cause.
#pragma once

#include "reload/merge.h"

// Call it after merge_apply. An edit gives each NaN the value that it had at the last save, or else its
// initial value, or 0. Returns the numbers to remember for the next save.
Numbers numbers_mend(const Merge *merge, const Numbers *last);
