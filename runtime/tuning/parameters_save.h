// Save to source: writing tuned values over the defaults in the user's files.
#pragma once

#include "tuning/parameters.h"

typedef struct {
  char *name, *file;
  int line;
  char *refusal; // NULL if it was saved
} SaveResult;

typedef ARRAY(SaveResult) SaveResults;

// Whether its value or its knobs differ from what its file says.
bool parameter_needs_saving(const Parameter *parameter);
// Has a result for each listed parameter that does. The caller calls save_results_free.
SaveResults parameters_save(void);
void save_results_free(SaveResults *results);
