// `luster examples`: the bundled examples.
#pragma once

#include "session/options.h"

// Returns the exit status.
int examples_run(const Options *options);
// The path of the file that runs an example, which the caller frees; or NULL.
char *examples_find(const char *name, Error *error);
