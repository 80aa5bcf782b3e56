// Carries an edit of a constructor to the tables that it has made while running. They gain its new fields,
// follow its renamed ones, and get an edited value if they still hold the old one.
#pragma once

#include "reload/merge.h"

typedef struct Refit Refit;

// Call it before anything is written, since it computes what the old constructors would give.
Refit *instances_survey(const Merge *merge);
// Call it after merge_rebind. It runs the sketch's expressions, under the watchdog, and frees the refit.
void instances_refit(Refit *refit);
