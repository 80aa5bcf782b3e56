#include "base/file.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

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

static bool write_contents(const char *path, const void *bytes, size_t size) {
  FILE *stream = fopen(path, "wbe");
  if (!stream) return false;
  bool written = fwrite(bytes, 1, size, stream) == size;
  return fclose(stream) == 0 && written;
}

static bool write_then_rename(const char *path, const void *bytes, size_t size) {
  char *folder = path_folder(path);
  char *draft = string_format("%s.luster-%d.tmp", folder, (int)getpid());
  struct stat old;
  bool done = write_contents(draft, bytes, size) &&
              (stat(path, &old) != 0 || chmod(draft, old.st_mode & 0777) == 0) && rename(draft, path) == 0;
  int cause = errno;
  if (!done) unlink(draft);
  free(draft);
  free(folder);
  errno = cause;
  return done;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
  // Renaming onto a link or a device would replace it instead of writing to it.
  char *real = realpath(path, NULL);
  bool done = real && !path_is_file(real) ? write_contents(real, bytes, size)
                                          : write_then_rename(real ? real : path, bytes, size);
  if (!done) error_at(error, path, 0, "cannot write it: %s", strerror(errno));
  free(real);
  return done;
}
