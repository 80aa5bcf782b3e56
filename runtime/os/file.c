#include "os/file.h"

#include "base/memory.h"
#include "os/atomic_file.h"
#include "os/clock.h"
#include "os/converted.h"
#include "os/descriptor.h"
#include "os/originals.h"
#include "os/writers.h"

#include <errno.h>
#include <string.h>

static bool read_contents(int descriptor, const char *path, size_t limit, Blob *blob, FileStatus *status,
                          Error *error) {
  if (!descriptor_status(descriptor, status) || !status->is_file)
    return error_at(error, path, 0, "cannot read it: not an ordinary file");
  size_t size = (size_t)status->size, done = 0;
  if (size > limit)
    return error_at(error, path, 0, "the file is too large: the limit is %zu MiB", limit >> 20);
  char *bytes = memory_resize(NULL, size + 1, 1);
  ptrdiff_t count = 0;
  while (done < size && (count = descriptor_read(descriptor, bytes + done, size - done)) > 0)
    done += (size_t)count;
  if (count < 0) {
    error_at(error, path, 0, "cannot read it: %s", strerror(errno));
    free(bytes);
    return false;
  }
  bytes[done] = '\0';
  *blob = (Blob){bytes, done};
  return true;
}

FileState file_inspect(const char *path, size_t limit, Blob *blob, FileStatus *status, Error *error) {
  *blob = (Blob){0};
  int descriptor = descriptor_open(path, OPEN_TO_READ);
  if (descriptor < 0) {
    error_at(error, path, 0, "cannot open it: %s%s", strerror(errno),
             errno == ENOENT ? converted_advice() : "");
    return FILE_FAILED;
  }
  static const FileState STATES[] = {
      [WRITERS_SOME] = FILE_BUSY, [WRITERS_UNKNOWN] = FILE_UNVERIFIED, [WRITERS_NONE] = FILE_WHOLE};
  FileState state = STATES[writers_hold_off(descriptor, path)];
  if (!read_contents(descriptor, path, limit, blob, status, error)) state = FILE_FAILED;
  descriptor_close(descriptor);
  return state;
}

bool file_read(const char *path, size_t limit, Blob *blob, Error *error) {
  FileStatus status;
  originals_add(path);
  return file_inspect(path, limit, blob, &status, error) != FILE_FAILED;
}

static bool write_and_close(int descriptor, const void *bytes, size_t size, bool durably) {
  bool written = descriptor_write_all(descriptor, bytes, size) && (!durably || descriptor_sync(descriptor));
  return descriptor_close(descriptor) && written;
}

static bool write_contents(const char *path, const void *bytes, size_t size, bool durably) {
  int descriptor = descriptor_open(path, OPEN_TO_REPLACE);
  return descriptor >= 0 && write_and_close(descriptor, bytes, size, durably);
}

static bool cannot_write(const char *path, Error *error) {
  return error_at(error, path, 0, "cannot write it: %s", strerror(errno));
}

// Renaming onto a device or a pipe would replace it instead of writing to it.
static bool is_written_in_place(const char *path) {
  FileStatus status;
  return path_status(path, &status) && !status.is_file && !status.is_folder;
}

bool file_can_be_written(const char *path, Error *error) {
  if (is_written_in_place(path)) return path_is_writable(path) || cannot_write(path, error);
  AtomicFile file;
  bool opened = atomic_file_open(&file, path, error);
  atomic_file_close(&file);
  return opened;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
  if (is_written_in_place(path)) return write_contents(path, bytes, size, false) || cannot_write(path, error);
  AtomicFile file;
  bool done = atomic_file_open(&file, path, error) &&
              (write_contents(file.path, bytes, size, false) || cannot_write(path, error)) &&
              atomic_file_commit(&file, error);
  atomic_file_close(&file);
  return done;
}

bool file_create(const char *path, const void *bytes, size_t size, Error *error) {
  int descriptor = descriptor_open(path, OPEN_NEW);
  if (descriptor >= 0 && write_and_close(descriptor, bytes, size, false)) return true;
  cannot_write(path, error);
  if (descriptor >= 0) path_remove(path);
  return false;
}

// FILE_FAILED unless the file has just these contents.
static FileState state_with(const char *path, const Blob *contents) {
  Blob blob;
  FileStatus status;
  Error ignored;
  FileState state = file_inspect(path, contents->size, &blob, &status, &ignored);
  bool same =
      blob.bytes && blob.size == contents->size && memcmp(blob.bytes, contents->bytes, blob.size) == 0;
  free(blob.bytes);
  return same ? state : FILE_FAILED;
}

// Whether the file has just these contents, and no writer.
static bool rests_at(const char *path, const Blob *contents) {
  FileState state = state_with(path, contents);
  return state == FILE_WHOLE || (state == FILE_UNVERIFIED && !writers_found_in_processes(path));
}

// An editor that looked the name up just before the exchange opens the old file just after it.
static bool stays_at(const char *path, const Blob *contents) {
  enum { LOOKS = 5 };
  static const double SECONDS_BETWEEN = 0.005;
  for (int look = 0; look < LOOKS; look++) {
    if (look > 0) clock_wait(SECONDS_BETWEEN);
    if (!rests_at(path, contents)) return false;
  }
  return true;
}

// Undoes an exchange that took another program's save out of its place, unless a later save has come since.
// One more may come just before the second exchange, so what that takes out is checked too.
static bool put_back(AtomicFile *file, const Blob *edited, Error *error) {
  if (path_exists(file->destination) && state_with(file->destination, edited) == FILE_FAILED) return true;
  if (!atomic_file_exchange(file, error))
    return error_at(error, file->name, 0, "another program has just saved it, and that save is now %s (%s)",
                    file->path, error->message);
  return file->is_committed || stays_at(file->path, edited) ||
         error_at(error, file->name, 0,
                  "another program has just saved it twice, and the later save is now %s", file->path);
}

// No call replaces a file only if it is unchanged, so the one that was replaced is checked afterwards.
static bool exchange_if_unchanged(AtomicFile *file, const Blob *old, const Blob *edited, Error *error) {
  if (rests_at(file->destination, old)) {
    if (!atomic_file_exchange(file, error)) return false;
    bool was_unchanged = file->is_committed || stays_at(file->path, old);
    if (!was_unchanged && !put_back(file, edited, error)) return false;
    file->may_hold_a_save = false;
    if (was_unchanged) return true;
  }
  return error_at(error, file->name, 0, "another program has just saved it");
}

bool file_edit(const char *path, const Blob *old, const Blob *edited, Error *error) {
  AtomicFile file;
  bool done = atomic_file_open_edit(&file, path, error) &&
              (write_contents(file.path, edited->bytes, edited->size, true) || cannot_write(path, error)) &&
              exchange_if_unchanged(&file, old, edited, error);
  atomic_file_close(&file);
  return done;
}
