#include "os/process.h"

#include "base/path.h"
#include "base/text.h"
#include "os/clock.h"
#include "os/task.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHECK_MILLISECONDS = 10, QUOTED_BYTES = 600, PIPE_BYTES = 1 << 20 };

// posix_spawn runs none of our code in the child, so the OpenGL driver's threads and state do not matter.
static int spawn(Process *process, const char *const *argv, int input, int output, short flags) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, process->complaints, STDERR_FILENO);
  // What Luster ignores for its own sake is undone. What it was started to ignore, as by nohup, is passed on.
  sigset_t none, ours;
  sigemptyset(&none);
  sigemptyset(&ours);
  sigaddset(&ours, SIGPIPE);
  sigaddset(&ours, SIGXFSZ);
  sigaddset(&ours, SIGIO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &ours);
  posix_spawnattr_setflags(&attributes, (short)(flags | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));
  int cause = posix_spawnp(&process->id, argv[0], &actions, &attributes, (char *const *)argv, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

static void close_once(int *descriptor) {
  if (*descriptor >= 0) close(*descriptor);
  *descriptor = -1;
}

static void release(Process *process) {
  close_once(&process->input);
  close_once(&process->output);
  close_once(&process->complaints);
  process->id = 0;
}

// Only our end never blocks. A system that refuses the size leaves a smaller pipe, which is merely slower.
static bool open_pipe(int *reader, int *writer, const int *ours) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  *reader = ends[0];
  *writer = ends[1];
  fcntl(*ours, F_SETPIPE_SZ, PIPE_BYTES);
  return fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

static bool start(Process *process, const char *const *argv, short flags, Error *error) {
  signal(SIGPIPE, SIG_IGN); // sent on writing to a child that has left
  *process = (Process){.leads_group = flags & POSIX_SPAWN_SETPGROUP,
                       .input = -1,
                       .output = -1,
                       .complaints = memfd_create("stderr", MFD_CLOEXEC),
                       .started_at = clock_now()};
  snprintf(process->name, sizeof process->name, "%s", path_name(argv[0]));
  int its_input = -1, its_output = -1;
  bool ready = process->complaints >= 0 && open_pipe(&its_input, &process->input, &process->input) &&
               open_pipe(&process->output, &its_output, &process->output);
  int cause = ready ? spawn(process, argv, its_input, its_output, flags) : errno;
  close_once(&its_input);
  close_once(&its_output);
  if (ready && !cause) return true;
  release(process);
  return error_set(error, "cannot start %s: %s", argv[0], strerror(cause));
}

bool process_start(Process *process, const char *const *argv, Error *error) {
  return start(process, argv, 0, error);
}

bool process_start_sheltered(Process *process, const char *const *argv, Error *error) {
  return start(process, argv, POSIX_SPAWN_SETPGROUP, error);
}

void process_kill(Process *process) {
  if (!process->id) return;
  kill(process->leads_group ? -process->id : process->id, SIGKILL);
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
  double time = clock_now();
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
  pid_t ended;
  if (process->id) close_once(&process->input);
  do {
    if (!may_go_on(process, error)) return false;
    char unwanted[4096];
    if (read(process->output, unwanted, sizeof unwanted) <= 0) poll(NULL, 0, 1);
  } while ((ended = waitpid(process->id, &status, WNOHANG)) == 0);
  bool failed = ended < 0 || status || early;
  if (ended < 0)
    error_set(error, "cannot tell how %s ended: %s", process->name, strerror(errno));
  else if (WIFSIGNALED(status))
    error_set(error, "%s was ended by a signal (%s)", process->name, strsignal(WTERMSIG(status)));
  else if (status)
    error_set(error, "%s failed with status %d", process->name, WEXITSTATUS(status));
  else if (early)
    error_set(error, "%s left before its work was done", process->name);
  if (failed) add_complaints(process, error);
  release(process);
  return !failed;
}

// Pages are lent to the pipe rather than copied, except for the last pipeful: once that is in, the child has
// read all that was lent, and the caller may reuse it. Memory that is mapped from a GPU cannot be lent.
static ssize_t feed(int pipe, char *bytes, size_t size) {
  if (size <= PIPE_BYTES) return write(pipe, bytes, size);
  ssize_t lent = vmsplice(pipe, &(struct iovec){bytes, size - PIPE_BYTES}, 1, SPLICE_F_NONBLOCK);
  return lent < 0 && errno != EAGAIN ? write(pipe, bytes, size) : lent;
}

static bool transfer(Process *process, short direction, char *bytes, size_t size, Error *error) {
  while (size) {
    if (!may_go_on(process, error)) return false;
    int end = direction == POLLIN ? process->output : process->input;
    ssize_t moved = direction == POLLIN ? read(end, bytes, size) : feed(end, bytes, size);
    if (moved > 0)
      bytes += moved, size -= (size_t)moved;
    else if (moved < 0 && (errno == EAGAIN || errno == EINTR))
      poll(&(struct pollfd){end, direction, 0}, 1, CHECK_MILLISECONDS);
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
