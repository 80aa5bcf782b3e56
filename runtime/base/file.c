#include "base/file.h"

#include "base/draft.h"
#include "base/memory.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A read lease is refused while any writer has the file open, and holds writers off until we close it.
static FileState take_lease(int descriptor) {
  signal(SIGIO, SIG_IGN); // sent when a writer waits for us
  if (fcntl(descriptor, F_SETLEASE, F_RDLCK) == 0) return FILE_WHOLE;
  return errno == EAGAIN ? FILE_BUSY : FILE_UNVERIFIED;
}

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

FileState file_inspect(const char *path, size_t limit, Blob *blob, struct stat *status, Error *error) {
  *blob = (Blob){0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a named pipe must not block
  FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
  if (!stream) {
    error_at(error, path, 0, "cannot open it: %s", strerror(errno));
    return FILE_FAILED;
  }
  FileState state = take_lease(descriptor);
  if (!read_contents(stream, path, limit, blob, status, error)) state = FILE_FAILED;
  fclose(stream);
  return state;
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
  Draft draft;
  bool opened = draft_open(&draft, path, error);
  draft_close(&draft);
  return opened;
}

static bool replace(const char *path, const void *bytes, size_t size, bool durably, Error *error) {
  if (is_written_in_place(path)) return write_contents(path, bytes, size, false) || cannot_write(path, error);
  Draft draft;
  bool done = draft_open(&draft, path, error) &&
              (write_contents(draft.path, bytes, size, durably) || cannot_write(path, error)) &&
              draft_commit(&draft, error);
  draft_close(&draft);
  return done;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
  return replace(path, bytes, size, false, error);
}

bool file_rewrite(const char *path, const void *bytes, size_t size, Error *error) {
  return replace(path, bytes, size, true, error);
}
