// libuv learns of a child's end only in its loop, and joins it by sockets, which /dev/stdout cannot open.
#include "os/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

bool shell_start(Shell *shell, const char *command, const char *folder, ShellPipe pipe) {
  int ends[2] = {-1, -1}, theirs = pipe == SHELL_TO_READ ? STDOUT_FILENO : STDIN_FILENO;
  if (pipe != SHELL_ALONE && pipe2(ends, O_CLOEXEC) != 0) return false;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (pipe != SHELL_ALONE) posix_spawn_file_actions_adddup2(&actions, ends[theirs], theirs);
  if (folder[0]) posix_spawn_file_actions_addchdir_np(&actions, folder);
  char *const words[] = {"sh", "-c", "--", (char *)command, NULL};
  int failure = posix_spawn(&shell->process, "/bin/sh", &actions, NULL, words, environ);
  posix_spawn_file_actions_destroy(&actions);
  shell->descriptor = ends[!theirs];
  if (pipe != SHELL_ALONE) {
    close(ends[theirs]);
    fcntl(shell->descriptor, F_SETFL, O_NONBLOCK);
    if (failure) close(shell->descriptor);
  }
  errno = failure;
  return !failure;
}

bool shell_has_ended(Shell *shell, int *code) {
  int status = 0;
  if (shell->process && waitpid(shell->process, &status, WNOHANG) == 0) return false;
  *code = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
  shell->process = 0;
  return true;
}

void shell_kill(const Shell *shell) {
  if (shell->process) kill(shell->process, SIGKILL);
}
