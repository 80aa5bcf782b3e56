// Saving this run as a take, and fitting a run to the take of --take.
#pragma once

#include "session/options.h"

// A NULL `path` means luster-001.take, or the next free number. `name`, unless it is NULL, gets the file's
// name, which the caller frees.
bool take_save(const char *path, char **name, Error *error);
// Reads the file of --take, if there is one, and gives the options what it holds. It comes before the session
// opens. A take that is damaged, or that the files or the other options contradict, fails.
bool take_open(Options *options, Error *error);
// After each frame of an export or a check: fails if the sketch's parameters no longer fit the take.
bool take_fits(Error *error);
