#include "base/process.h"

#include "base/path.h"
#include "base/task.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CHECK_MILLISECONDS = 10, QUOTED_BYTES = 600 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// posix_spawn runs none of our code in the child, so the OpenGL driver's threads and state do not matter.
static int spawn(Process *process, const char *const *argv, int channel) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, process->complaints, STDERR_FILENO);
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  int cause = posix_spawnp(&process->id, argv[0], &actions, &attributes, (char *const *)argv, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

static void release(Process *process) {
  if (process->channel >= 0) close(process->channel);
  if (process->complaints >= 0) close(process->complaints);
  process->channel = process->complaints = -1;
  process->id = 0;
}

// A socket rather than pipes, since writing to one can be told not to raise SIGPIPE.
bool process_start(Process *process, const char *const *argv, Error *error) {
  *process = (Process){.complaints = memfd_create("stderr", MFD_CLOEXEC), .started_at = now()};
  snprintf(process->name, sizeof process->name, "%s", path_name(argv[0]));
  int ends[2] = {-1, -1};
  bool ready = process->complaints >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
  int cause = ready ? spawn(process, argv, ends[1]) : errno;
  process->channel = ends[0];
  if (ready) close(ends[1]);
  if (ready && !cause) return true;
  release(process);
  return error_set(error, "cannot start %s: %s", argv[0], strerror(cause));
}

void process_kill(Process *process) {
  if (!process->id) return;
  kill(process->id, SIGKILL);
  while (waitpid(process->id, NULL, 0) < 0 && errno == EINTR) continue;
  release(process);
}

// Measured from outside, because AddressSanitizer cannot run under a limit on address space.
static size_t resident_bytes(pid_t id) {
  char path[64], line[256] = "", *rest = line;
  snprintf(path, sizeof path, "/proc/%d/statm", (int)id);
  FILE *stream = fopen(path, "re");
  if (!stream) return 0;
  if (fgets(line, sizeof line, stream)) rest += strcspn(line, " ");
  fclose(stream);
  return strtoull(rest, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static bool is_within_limits(Process *process, Error *error) {
  double time = now();
  if (task_is_cancelled()) return error_set(error, "%s was cancelled", process->name);
  if (process->max_seconds > 0 && time - process->started_at > process->max_seconds)
    return error_set(error, "%s took longer than its limit of %.3g s", process->name, process->max_seconds);
  if (!process->max_memory || time - process->measured_at < CHECK_MILLISECONDS * 1e-3) return true;
  process->measured_at = time;
  return resident_bytes(process->id) <= process->max_memory ||
         error_set(error, "%s needed more memory than its limit of %zu MiB", process->name,
                   process->max_memory >> 20);
}

static bool may_go_on(Process *process, Error *error) {
  if (!process->id) return error_set(error, "%s is no longer running", process->name);
  if (is_within_limits(process, error)) return true;
  process_kill(process);
  return false;
}

static void pause_for(const Process *process, short events) {
  poll(&(struct pollfd){process->channel, events, 0}, 1, CHECK_MILLISECONDS);
}

static void add_complaints(const Process *process, Error *error) {
  char tail[QUOTED_BYTES + 1];
  off_t end = lseek(process->complaints, 0, SEEK_END);
  ssize_t size = pread(process->complaints, tail, QUOTED_BYTES, end > QUOTED_BYTES ? end - QUOTED_BYTES : 0);
  while (size > 0 && tail[size - 1] == '\n') size--;
  if (size > 0) error_set(error, "%s: %.*s", error->message, (int)size, tail);
}

// `early` makes even status 0 a failure.
static bool await_exit(Process *process, bool early, Error *error) {
  int status = 0;
  if (process->id) shutdown(process->channel, SHUT_WR);
  do {
    if (!may_go_on(process, error)) return false;
    char unwanted[4096];
    if (recv(process->channel, unwanted, sizeof unwanted, MSG_DONTWAIT) <= 0) poll(NULL, 0, 1);
  } while (waitpid(process->id, &status, WNOHANG) == 0);
  if (WIFSIGNALED(status))
    error_set(error, "%s was ended by a signal (%s)", process->name, strsignal(WTERMSIG(status)));
  else if (status)
    error_set(error, "%s failed with status %d", process->name, WEXITSTATUS(status));
  else if (early)
    error_set(error, "%s left before its work was done", process->name);
  if (status || early) add_complaints(process, error);
  release(process);
  return !status && !early;
}

static bool transfer(Process *process, short direction, char *bytes, size_t size, Error *error) {
  while (size) {
    if (!may_go_on(process, error)) return false;
    ssize_t moved = direction == POLLIN ? recv(process->channel, bytes, size, MSG_DONTWAIT)
                                        : send(process->channel, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (moved > 0)
      bytes += moved, size -= (size_t)moved;
    else if (moved < 0 && (errno == EAGAIN || errno == EINTR))
      pause_for(process, direction);
    else
      return await_exit(process, true, error);
  }
  return true;
}

bool process_write(Process *process, const void *bytes, size_t size, Error *error) {
  return transfer(process, POLLOUT, (char *)bytes, size, error);
}

bool process_read(Process *process, void *bytes, size_t size, Error *error) {
  return transfer(process, POLLIN, bytes, size, error);
}

bool process_finish(Process *process, Error *error) { return await_exit(process, false, error); }

char *process_sibling(const char *name) {
  char own[PATH_MAX] = "";
  if (readlink("/proc/self/exe", own, sizeof own - 1) < 0) return string_copy(name);
  return string_format("%.*s%s", (int)(path_name(own) - own), own, name);
}
