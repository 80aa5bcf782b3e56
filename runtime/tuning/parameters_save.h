// Save to source: writing tuned values over the defaults in the user's files.
#pragma once

#include "base/array.h"
#include "base/error.h"

typedef struct {
  char *name, *file;
  int line;
  char *refusal; // NULL if it was saved
} SaveResult;

typedef ARRAY(SaveResult) SaveResults;

// Has a result for each listed parameter that differs from its default. The caller calls save_results_free.
SaveResults parameters_save(void);
void save_results_free(SaveResults *results);
