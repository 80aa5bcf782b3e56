// The running program itself.
#pragma once

#include "base/error.h"

// A path that starts this very program, even if its file has been replaced; "" where the system has none.
extern const char PROGRAM_ITSELF[];
// A path from which a child reads zeros without end; "" where the system has none.
extern const char PROGRAM_ZEROS[];

// The name that it was started by, as the user typed it.
const char *program_name(void);
// A path that starts this program, for the caller to free.
char *program_path(void);
// The path of a file in the executable's folder, for the caller to free.
char *program_sibling(const char *name);
// A function from any library that is loaded, or NULL.
void *program_find_function(const char *name);
// Loads a shared library for good, and fills in the functions with these names, down to NULL. It keeps a
// library that few sketches need from slowing every start.
bool program_load_library(const char *library, const char *const *names, void **functions, Error *error);
// For a helper program: it ends when its parent does, and leaves no core file if it crashes.
void program_become_helper(void);
// Spares the program page faults, as docs/performance.md measures. A port may do nothing here.
void program_tune_memory(void);
