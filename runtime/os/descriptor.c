#include "os/descriptor.h"

#include "os/port.h"

#include <errno.h>
#include <uv.h>

enum { MOST_BYTES_A_CALL = 1 << 30, CURRENT_POSITION = -1 };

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

// libuv clears errno in every call, but a caller that closes after a failure has yet to report its cause.
bool descriptor_close(int descriptor) {
  int cause = errno, result = uv_fs_close(NULL, &(uv_fs_t){0}, descriptor, NULL);
  errno = cause;
  return port_succeeded(result);
}

ptrdiff_t descriptor_read(int descriptor, void *bytes, size_t size) {
  uv_buf_t buffer = buffer_of(bytes, size);
  return or_failure(uv_fs_read(NULL, &(uv_fs_t){0}, descriptor, &buffer, 1, CURRENT_POSITION, NULL));
}

ptrdiff_t descriptor_write(int descriptor, const void *bytes, size_t size) {
  uv_buf_t buffer = buffer_of(bytes, size);
  return or_failure(uv_fs_write(NULL, &(uv_fs_t){0}, descriptor, &buffer, 1, CURRENT_POSITION, NULL));
}

// After a short write, the next one gives the cause.
bool descriptor_write_all(int descriptor, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ptrdiff_t written = descriptor_write(descriptor, (const char *)bytes + done, size - done);
    if (written <= 0) return false;
    done += (size_t)written;
  }
  return true;
}

bool descriptor_sync(int descriptor) {
  return port_succeeded(uv_fs_fsync(NULL, &(uv_fs_t){0}, descriptor, NULL));
}
