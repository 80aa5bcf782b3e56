// A page can start no program. It does the work of luster-devices itself.
#include "os/process.h"

#include "base/memory.h"
#include "os/shell.h"
#include "os/web/browser.h"

#include <errno.h>

struct Child {
  const char *job;
};

bool process_start(Process *process, const char *const *argv, Error *error) {
  *process = (Process){.has_failed = true};
  return error_set(error, "a web page cannot start %s", argv[0]);
}

bool process_start_sheltered(Process *process, const char *const *argv, Error *error) {
  return process_start(process, argv, error);
}

bool process_start_devices(Process *process, const char *job, const char *argument, Error *error) {
  (void)argument, (void)error;
  *process = (Process){.child = memory_copy(&(struct Child){job}, sizeof(struct Child))};
  return true;
}

void process_kill(Process *process) {
  if (process->child) browser_close_device(process->child->job);
  free(process->child);
  process->child = NULL;
}

static bool is_gone(Error *error) { return error_set(error, "it is no longer running"); }

ptrdiff_t process_read_some(Process *process, void *bytes, size_t size, bool waits, Error *error) {
  (void)waits;
  if (!process->child) return is_gone(error), -1;
  int count = browser_read_device(process->child->job, bytes, (int)size);
  if (count >= 0) return count;
  error_set(error, "%.*s", (int)size, (const char *)bytes);
  process_kill(process);
  process->has_failed = true;
  return -1;
}

const char *process_last_word(const Process *process, const Error *error) {
  return (void)process, error->message;
}

bool process_write(Process *process, const void *bytes, size_t size, Error *error) {
  return (void)process, (void)bytes, (void)size, is_gone(error);
}

bool process_read(Process *process, void *bytes, size_t size, Error *error) {
  return process_write(process, bytes, size, error);
}

bool process_finish(Process *process, Error *error) { return process_kill(process), is_gone(error); }

void process_stop(Process *process, double seconds) { (void)seconds, process_kill(process); }

bool shell_start(Shell *shell, const char *command, const char *folder, ShellPipe pipe) {
  (void)shell, (void)command, (void)folder, (void)pipe;
  errno = ENOSYS;
  return false;
}

bool shell_has_ended(Shell *shell, int *code) { return (void)shell, *code = 0, true; }

void shell_kill(const Shell *shell) { (void)shell; }
