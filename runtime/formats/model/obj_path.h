// Finds the files that a model names, though the names were written on another machine.
#pragma once

#include "os/watch.h"

// Copes with quotes, backslashes, the wrong case, and leading folders that do not exist here. Returns a path
// for the caller to free, or NULL.
char *obj_path_find(const char *folder, const char *name);
// Watches the places where a missing file is likely to be put. `watch` may be NULL.
void obj_path_await(const char *folder, const char *name, Watch *watch);
