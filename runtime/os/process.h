// A child program, started with no shell, fed through its standard input and read from its standard output.
// Whoever starts one ends it with process_finish or process_kill. Errors have no file, and name the program.
#pragma once

#include "base/error.h"

#include <stddef.h>

enum { PROCESS_QUOTED_BYTES = 600 };

typedef struct {
  // The caller may set these at any time, and 0 is no limit. They are enforced while a call here waits.
  double max_seconds; // since the start
  size_t max_memory;  // resident bytes

  char name[64];
  // These two are set once it is gone.
  bool has_failed;
  char complaints[PROCESS_QUOTED_BYTES]; // the end of what it wrote on standard error
  struct Child *child;                   // NULL once it is gone
} Process;

// `argv` ends with NULL. A program named without a slash is looked for on the path.
bool process_start(Process *process, const char *const *argv, Error *error);
// The same, out of the reach of a terminal's Ctrl-C, for work that must be finished on the way out.
bool process_start_sheltered(Process *process, const char *const *argv, Error *error);
// Starts luster-devices, sheltered. `argument` may be NULL.
bool process_start_devices(Process *process, const char *job, const char *argument, Error *error);
// Both move all `size` bytes. Otherwise the child is gone: it left, passed a limit, or the calling task was
// cancelled. The error says which, with the end of what the child wrote on standard error.
bool process_write(Process *process, const void *bytes, size_t size, Error *error);
bool process_read(Process *process, void *bytes, size_t size, Error *error);
// Reads up to `size` bytes, and returns how many. Unless it `waits`, that may be 0. At -1 the child is gone,
// and `has_failed` says whether that is a failure, which the error describes.
ptrdiff_t process_read_some(Process *process, void *bytes, size_t size, bool waits, Error *error);
// Ends its input, drops the rest of its output, and waits. True if it left with status 0.
bool process_finish(Process *process, Error *error);
// Ends its input, and kills it if it has not left within so many seconds.
void process_stop(Process *process, double seconds);
// The last line of its complaints, or else the error's message.
const char *process_last_word(const Process *process, const Error *error);
// A sheltered child's own children go with it. Does nothing if the child is gone already.
void process_kill(Process *process);
