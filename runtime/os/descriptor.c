#include "os/descriptor.h"

#include "os/filesystem.h"
#include "os/port.h"

#include <errno.h>
#include <uv.h>

enum { MOST_BYTES_A_CALL = 1 << 30, CURRENT_POSITION = -1 };

// A pipe of Windows's that never waits takes all of a write or none, so each must be far less than it holds.
#ifdef _WIN32
enum { MOST_BYTES_STREAMED = 1 << 17 };
#else
enum { MOST_BYTES_STREAMED = MOST_BYTES_A_CALL };
#endif

static uv_buf_t buffer_of(const void *bytes, size_t size) {
  return uv_buf_init((char *)bytes, size < MOST_BYTES_A_CALL ? (unsigned)size : MOST_BYTES_A_CALL);
}

static int or_failure(int result) { return port_succeeded(result) ? result : -1; }

int descriptor_open(const char *path, OpenMode mode) {
  static const int FLAGS[] = {[OPEN_TO_READ] = UV_FS_O_RDONLY | UV_FS_O_NONBLOCK,
                              [OPEN_TO_REPLACE] = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC,
                              [OPEN_NEW] = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL};
  return or_failure(uv_fs_open(NULL, &(uv_fs_t){0}, path, FLAGS[mode], 0666, NULL));
}

int descriptor_open_for(const char *path, unsigned access) {
  int flags = !(access & ACCESS_WRITE) ? UV_FS_O_RDONLY
              : access & ACCESS_READ   ? UV_FS_O_RDWR
                                       : UV_FS_O_WRONLY;
  if (access & ACCESS_APPEND) flags |= UV_FS_O_APPEND;
  if (access & ACCESS_CREATE) flags |= UV_FS_O_CREAT;
  if (access & ACCESS_EMPTY) flags |= UV_FS_O_TRUNC;
  return or_failure(uv_fs_open(NULL, &(uv_fs_t){0}, path, flags | UV_FS_O_NONBLOCK, 0666, NULL));
}

int descriptor_open_temporary(void) {
  static const char NAME[] = "/luster-XXXXXX";
  char pattern[PATH_TOO_LONG];
  size_t length = sizeof pattern - sizeof NAME;
  if (!port_succeeded(uv_os_tmpdir(pattern, &length))) return -1;
  memcpy(pattern + length, NAME, sizeof NAME);
  uv_fs_t request;
  int result = uv_fs_mkstemp(NULL, &request, pattern, NULL);
  if (result >= 0) uv_fs_unlink(NULL, &(uv_fs_t){0}, request.path, NULL);
  uv_fs_req_cleanup(&request);
  return or_failure(result);
}

// libuv clears errno in every call, but a caller that closes after a failure has yet to report its cause.
bool descriptor_close(int descriptor) {
  int cause = errno, result = uv_fs_close(NULL, &(uv_fs_t){0}, descriptor, NULL);
  errno = cause;
  return port_succeeded(result);
}

ptrdiff_t descriptor_read_at(int descriptor, int64_t offset, void *bytes, size_t size) {
  uv_buf_t buffer = buffer_of(bytes, size);
  int result = uv_fs_read(NULL, &(uv_fs_t){0}, descriptor, &buffer, 1, offset, NULL);
  return or_failure(result == UV_EPIPE ? UV_EAGAIN : result); // which stands for an empty pipe on Windows
}

ptrdiff_t descriptor_read(int descriptor, void *bytes, size_t size) {
  return descriptor_read_at(descriptor, CURRENT_POSITION, bytes, size);
}

static ptrdiff_t write_at(int descriptor, int64_t offset, const void *bytes, size_t size) {
  uv_buf_t buffer = buffer_of(bytes, size);
  return or_failure(uv_fs_write(NULL, &(uv_fs_t){0}, descriptor, &buffer, 1, offset, NULL));
}

ptrdiff_t descriptor_write(int descriptor, const void *bytes, size_t size) {
  ptrdiff_t written =
      write_at(descriptor, CURRENT_POSITION, bytes, size < MOST_BYTES_STREAMED ? size : MOST_BYTES_STREAMED);
  return written == 0 && size > 0 ? or_failure(UV_EAGAIN) : written;
}

// After a short write, the next one gives the cause.
bool descriptor_write_all_at(int descriptor, int64_t offset, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ptrdiff_t written = write_at(descriptor, offset, (const char *)bytes + done, size - done);
    if (written <= 0) return false;
    done += (size_t)written;
    if (offset != CURRENT_POSITION) offset += written;
  }
  return true;
}

bool descriptor_write_all(int descriptor, const void *bytes, size_t size) {
  return descriptor_write_all_at(descriptor, CURRENT_POSITION, bytes, size);
}

int64_t descriptor_copy(int from, int64_t from_offset, int to, int64_t to_offset, int64_t size) {
  char block[1 << 16];
  int64_t done = 0;
  while (done < size) {
    size_t wanted = (size_t)(size - done) < sizeof block ? (size_t)(size - done) : sizeof block;
    ptrdiff_t count = descriptor_read_at(from, from_offset + done, block, wanted);
    if (count == 0) break;
    if (count < 0 || !descriptor_write_all_at(to, to_offset + done, block, (size_t)count)) return -1;
    done += count;
  }
  return done;
}

bool descriptor_truncate(int descriptor, int64_t size) {
  return port_succeeded(uv_fs_ftruncate(NULL, &(uv_fs_t){0}, descriptor, size, NULL));
}

bool descriptor_sync(int descriptor) {
  return port_succeeded(uv_fs_fsync(NULL, &(uv_fs_t){0}, descriptor, NULL));
}
