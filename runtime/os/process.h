// A child program, started with no shell, fed through its standard input and read from its standard output.
// Whoever starts one ends it with process_finish or process_kill. Errors have no file, and name the program.
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct {
  // The caller may set these at any time, and 0 is no limit. They are enforced while a call here waits.
  double max_seconds; // since the start
  size_t max_memory;  // resident bytes

  char name[64];
  struct Child *child; // NULL once it is gone
} Process;

// `argv` ends with NULL. A program named without a slash is looked for on the path.
bool process_start(Process *process, const char *const *argv, Error *error);
// The same, out of the reach of a terminal's Ctrl-C, for work that must be finished on the way out.
bool process_start_sheltered(Process *process, const char *const *argv, Error *error);
// Both move all `size` bytes. Otherwise the child is gone: it left, passed a limit, or the calling task was
// cancelled. The error says which, with the end of what the child wrote on standard error.
bool process_write(Process *process, const void *bytes, size_t size, Error *error);
bool process_read(Process *process, void *bytes, size_t size, Error *error);
// Ends its input, drops the rest of its output, and waits. True if it left with status 0.
bool process_finish(Process *process, Error *error);
// A sheltered child's own children go with it. Does nothing if the child is gone already.
void process_kill(Process *process);
