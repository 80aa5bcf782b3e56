// The descriptors behind the sketch's ordinary files. They are only a cache: a handle in Lua's heap names its
// file, which is opened again if need be. So a restored handle works, and leaked ones use nothing up.
#pragma once

#include "os/descriptor.h"

typedef struct {
  const char *path;
  uint64_t inode;  // as it was opened, so that a file which has been replaced is another one
  unsigned access; // as for descriptor_open_for
} FileName;

// Takes over a descriptor that has just been opened.
void open_files_add(FileName name, int descriptor);
// The descriptor is good until the next call here. -1 leaves the cause in errno.
int open_files_get(FileName name);
// Closes a reader between its uses, on a system where it would stop an editor from saving the file.
void open_files_rest(FileName name);
// The sketch is done with the file. A reader stays in the cache, for a restore after its file has been
// removed.
bool open_files_close(FileName name);
void open_files_close_path(const char *path);
// Comes before a file is removed, replaced or renamed. Windows allows only the last while it is open, and a
// reader at rest would find another file under its name. So those handles go on with a copy of it.
void open_files_unpin(const char *path, bool is_renamed);
// Gives them the file again, if it has stayed after all.
void open_files_pin(const char *path);
