#include "os/file.h"

#include "base/memory.h"
#include "base/path.h"
#include "os/atomic_file.h"
#include "os/clock.h"
#include "os/originals.h"
#include "os/writers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool read_contents(FILE *stream, const char *path, size_t limit, Blob *blob, struct stat *status,
                          Error *error) {
  if (fstat(fileno(stream), status) != 0 || !S_ISREG(status->st_mode))
    return error_at(error, path, 0, "cannot read it: not an ordinary file");
  size_t size = (size_t)status->st_size;
  if (size > limit)
    return error_at(error, path, 0, "the file is too large: the limit is %zu MiB", limit >> 20);
  char *bytes = memory_resize(NULL, size + 1, 1);
  size = fread(bytes, 1, size, stream);
  if (ferror(stream)) {
    free(bytes);
    return error_at(error, path, 0, "cannot read it: %s", strerror(errno));
  }
  bytes[size] = '\0';
  *blob = (Blob){bytes, size};
  return true;
}

static FileState inspect(const char *path, size_t limit, Blob *blob, struct stat *status, Error *error) {
  *blob = (Blob){0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a named pipe must not block
  FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
  if (!stream) {
    error_at(error, path, 0, "cannot open it: %s", strerror(errno));
    return FILE_FAILED;
  }
  static const FileState STATES[] = {
      [WRITERS_SOME] = FILE_BUSY, [WRITERS_UNKNOWN] = FILE_UNVERIFIED, [WRITERS_NONE] = FILE_WHOLE};
  FileState state = STATES[writers_hold_off(descriptor, path)];
  if (!read_contents(stream, path, limit, blob, status, error)) state = FILE_FAILED;
  fclose(stream);
  return state;
}

FileState file_inspect(const char *path, size_t limit, Blob *blob, struct stat *status, Error *error) {
  originals_add(path);
  return inspect(path, limit, blob, status, error);
}

bool file_read(const char *path, size_t limit, Blob *blob, Error *error) {
  struct stat status;
  return file_inspect(path, limit, blob, &status, error) != FILE_FAILED;
}

static bool write_contents(const char *path, const void *bytes, size_t size, bool durably) {
  FILE *stream = fopen(path, "wbe");
  if (!stream) return false;
  bool written = fwrite(bytes, 1, size, stream) == size &&
                 (!durably || (fflush(stream) == 0 && fsync(fileno(stream)) == 0));
  return fclose(stream) == 0 && written;
}

static bool cannot_write(const char *path, Error *error) {
  return error_at(error, path, 0, "cannot write it: %s", strerror(errno));
}

// Renaming onto a device or a pipe would replace it instead of writing to it.
static bool is_written_in_place(const char *path) {
  return access(path, F_OK) == 0 && !path_is_file(path) && !path_is_folder(path);
}

bool file_can_be_written(const char *path, Error *error) {
  if (is_written_in_place(path)) return access(path, W_OK) == 0 || cannot_write(path, error);
  AtomicFile draft;
  bool opened = atomic_file_open(&draft, path, error);
  atomic_file_close(&draft);
  return opened;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
  if (is_written_in_place(path)) return write_contents(path, bytes, size, false) || cannot_write(path, error);
  AtomicFile draft;
  bool done = atomic_file_open(&draft, path, error) &&
              (write_contents(draft.path, bytes, size, false) || cannot_write(path, error)) &&
              atomic_file_commit(&draft, error);
  atomic_file_close(&draft);
  return done;
}

// Whether the file has just these contents, and no writer.
static bool rests_at(const char *path, const Blob *contents) {
  Blob blob;
  struct stat status;
  Error ignored;
  FileState state = inspect(path, contents->size, &blob, &status, &ignored);
  bool same =
      blob.bytes && blob.size == contents->size && memcmp(blob.bytes, contents->bytes, blob.size) == 0;
  free(blob.bytes);
  return same && (state == FILE_WHOLE || (state == FILE_UNVERIFIED && !writers_found_in_processes(path)));
}

// An editor that looked the name up just before the exchange opens the old file just after it.
static bool stays_at(const char *path, const Blob *contents) {
  enum { LOOKS = 5 };
  static const double SECONDS_BETWEEN = 0.005;
  for (int look = 0; look < LOOKS; look++) {
    if (look > 0) clock_sleep(SECONDS_BETWEEN);
    if (!rests_at(path, contents)) return false;
  }
  return true;
}

// No call replaces a file only if it is unchanged, so the one that was replaced is checked afterwards.
static bool exchange_if_unchanged(AtomicFile *draft, const Blob *old, const Blob *edited, Error *error) {
  if (rests_at(draft->destination, old)) {
    if (!atomic_file_exchange(draft, error)) return false;
    if (draft->is_committed || stays_at(draft->path, old)) return true;
    bool has_later_save = !rests_at(draft->destination, edited);
    if (!has_later_save && !atomic_file_exchange(draft, error)) return false;
  }
  return error_at(error, draft->name, 0, "another program has just saved it");
}

bool file_edit(const char *path, const Blob *old, const Blob *edited, Error *error) {
  AtomicFile draft;
  bool done = atomic_file_open_edit(&draft, path, error) &&
              (write_contents(draft.path, edited->bytes, edited->size, true) || cannot_write(path, error)) &&
              exchange_if_unchanged(&draft, old, edited, error);
  atomic_file_close(&draft);
  return done;
}
