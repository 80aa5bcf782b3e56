// What libuv lacks for files: leases, other programs' open files, swapping, nameless files and wide pipes.
#include "base/path.h"
#include "os/descriptor.h"
#include "os/port.h"
#include "os/writers.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

// Tries one on a nameless file beside `path`, which nobody else can have open.
static bool grants_leases(const char *path) {
  char real_path[PATH_MAX];
  if (!realpath(path, real_path)) return false;
  char *folder = path_folder(real_path);
  int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  free(folder);
  if (descriptor < 0) return false;
  bool granted = fcntl(descriptor, F_SETLEASE, F_WRLCK) == 0;
  close(descriptor);
  return granted;
}

// A read lease is refused with EAGAIN while any writer has the file open. NFSv4 and SMB give the same answer
// whenever the server has not delegated the file, so it counts only where leases are to be had.
Writers writers_hold_off(int descriptor, const char *path) {
  signal(SIGIO, SIG_IGN); // sent when a writer waits for us
  if (fcntl(descriptor, F_SETLEASE, F_RDLCK) == 0) return WRITERS_NONE;
  return errno == EAGAIN && grants_leases(path) ? WRITERS_SOME : WRITERS_UNKNOWN;
}

// The link's own permissions say how the file was opened. Following it could hang on a dead mount.
static bool writes_to(const char *link, const char *real_path) {
  char target[PATH_MAX] = "";
  struct stat status;
  return readlink(link, target, sizeof target - 1) > 0 && strcmp(target, real_path) == 0 &&
         lstat(link, &status) == 0 && (status.st_mode & S_IWUSR);
}

bool writers_found_in_processes(const char *path) {
  char real_path[PATH_MAX];
  glob_t links;
  if (!realpath(path, real_path) || glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links) != 0) return false;
  bool found = false;
  for (size_t i = 0; i < links.gl_pathc && !found; i++) found = writes_to(links.gl_pathv[i], real_path);
  globfree(&links);
  return found;
}

bool port_exchange_files(const char *first, const char *second) {
  if (renameat2(AT_FDCWD, first, AT_FDCWD, second, RENAME_EXCHANGE) == 0) return true;
  if (errno == EINVAL || errno == ENOSYS) errno = ENOTSUP;
  return false;
}

int port_open_nameless_file(void) { return memfd_create("luster", MFD_CLOEXEC); }

// One that stays narrow is merely slower.
bool port_open_pipe(int ends[2], bool we_read) {
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  fcntl(ends[!we_read], F_SETFL, O_NONBLOCK);
  fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
  return true;
}

size_t descriptor_limit(void) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}
