// A hidden file beside an output, which takes the output's place only once it is whole. Whoever opens one
// calls draft_close, even after a failure, and does not move it meanwhile. For the main thread only.
#pragma once

#include "base/error.h"

typedef struct Draft {
  char *name; // the output, as the user knows it
  char *path; // the file to write; NULL unless it exists

  char *destination;
  const char *stem, *extension; // of a numbered output
  struct Draft *next;
} Draft;

// A link is written through, and an old file's permissions are kept.
bool draft_open(Draft *draft, const char *name, Error *error);
// The output replaces nothing: it becomes STEM-001.EXTENSION, or the first number that is free at the commit.
// Both strings outlive the draft.
bool draft_open_numbered(Draft *draft, const char *stem, const char *extension, Error *error);
bool draft_commit(Draft *draft, Error *error);
// Leaves nothing behind of a draft that was not committed.
void draft_close(Draft *draft);
// For a signal handler that is about to end the process: removes every open draft.
void drafts_abandon(void);
