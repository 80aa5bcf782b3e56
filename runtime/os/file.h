// Reading and replacing whole files.
#pragma once

#include "base/error.h"
#include "os/filesystem.h"

#include <stddef.h>

// A file's contents, followed by a zero byte that `size` leaves out. Its holder frees `bytes`.
typedef struct {
  char *bytes;
  size_t size;
} Blob;

typedef enum {
  FILE_FAILED,
  FILE_BUSY,       // a writer holds it open, so the contents may be partial
  FILE_UNVERIFIED, // the file system cannot say whether one does
  FILE_WHOLE,
} FileState;

// Unless it fails, fills `blob` and `status`. Refuses a file over `limit` bytes without reading it.
FileState file_inspect(const char *path, size_t limit, Blob *blob, FileStatus *status, Error *error);
// No output of this run can replace the file afterwards.
bool file_read(const char *path, size_t limit, Blob *blob, Error *error);
// Replaces the file in one step, so that a failure leaves the old one whole.
bool file_write(const char *path, const void *bytes, size_t size, Error *error);
// Fails if the name is taken, and leaves no file if the write fails.
bool file_create(const char *path, const void *bytes, size_t size, Error *error);
// Replaces a file of the user's own that still holds `old`. If another program saves it at any moment
// meanwhile, that save stays and this fails. If the save cannot be put back, the error says where it is.
bool file_edit(const char *path, const Blob *old, const Blob *edited, Error *error);
// Finds out beforehand what would stop file_write, apart from a full disk.
bool file_can_be_written(const char *path, Error *error);
