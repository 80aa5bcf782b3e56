// A hidden file beside an output, which takes the output's place only once it is whole. Whoever opens one
// calls atomic_file_close, even after a failure, and does not move it meanwhile. For the main thread only.
#pragma once

#include "base/error.h"

enum { ATOMIC_FILE_NUMBERED_BYTES = 32 };

typedef struct AtomicFile {
  char *name; // the output, as the user knows it
  char *path; // the file to write; NULL unless it was made
  bool is_committed;
  // An exchange sets this. Until the holder has checked `path` and cleared it, nothing removes that file.
  volatile bool may_hold_a_save;

  char *destination;
  const char *extension; // of a numbered output
  struct AtomicFile *next;
} AtomicFile;

// A link is written through and an old file's permissions are kept. A read-only file is refused, and so is
// one that the run has read, both now and at the commit.
bool atomic_file_open(AtomicFile *file, const char *name, Error *error);
// The same for a writer that takes its format from the extension, which `path` then shares with `name`.
bool atomic_file_open_with_extension(AtomicFile *file, const char *name, Error *error);
// The same for an edit of a file that the run has read, which atomic_file_exchange puts in place.
bool atomic_file_open_edit(AtomicFile *file, const char *name, Error *error);
// luster-001.EXTENSION in the current folder, or the first number that nothing there has.
void atomic_file_find_free_name(char name[ATOMIC_FILE_NUMBERED_BYTES], const char *extension);
// The output replaces nothing: it takes the name that is free at the commit. `extension` outlives the file.
bool atomic_file_open_numbered(AtomicFile *file, const char *extension, Error *error);
// For a numbered output it neither allocates nor frees, so that it can serve a sudden exit.
bool atomic_file_commit(AtomicFile *file, Error *error);
// Swaps the file with its destination, so that `path` names what was replaced, and a second call
// puts that back. Where the file system cannot swap, it replaces the file and sets `is_committed`.
bool atomic_file_exchange(AtomicFile *file, Error *error);
// Leaves nothing behind of one that was not committed.
void atomic_file_close(AtomicFile *file);
// For a sudden exit, even in a signal handler: removes every open one.
void atomic_files_abandon(void);
