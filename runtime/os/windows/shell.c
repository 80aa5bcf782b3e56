// Commands go to cmd.exe. Each has a job, so that killing it also kills the programs that it has started.
#include "os/shell.h"

#include "base/array.h"
#include "base/text.h"
#include "os/descriptor.h"
#include "os/filesystem.h"
#include "os/port.h"
#include "os/windows/win32.h"

#include <limits.h>

typedef struct {
  int id;
  HANDLE process, job;
} Command;

// A command may outlast a restart, so this stays off the root.
static ARRAY(Command) commands;

static Command *find(const Shell *shell) {
  ARRAY_EACH (command, commands)
    if (command->id == shell->process) return command;
  return NULL;
}

static HANDLE inheritable_copy(int descriptor) {
  HANDLE self = GetCurrentProcess(), copy = NULL;
  DuplicateHandle(self, win32_handle(descriptor), self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  return copy;
}

// cmd cannot start in a folder on the network, and would run the command in another. pushd lends it a drive.
static char *step_into(const char *folder) {
  char *whole = path_resolve(*folder ? folder : ".");
  bool is_remote = whole && string_starts_with(whole, "\\\\");
  char *step = is_remote ? string_format("(pushd \"%s\" || exit 1) & ", whole) : string_copy("");
  free(whole);
  return step;
}

// With /s, cmd takes off the outer quotes and leaves the rest alone. /d skips the user's AutoRun.
static bool spawn(Shell *shell, const char *command, const char *folder, const int streams[3]) {
  const char *interpreter = getenv("ComSpec");
  char *step = step_into(folder);
  char *line =
      string_format("\"%s\" /d /s /c \"%s%s\"", interpreter ? interpreter : "cmd.exe", step, command);
  free(step);
  port_begin_spawn();
  STARTUPINFOA startup = {.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable_copy(streams[DESCRIPTOR_INPUT]),
                          .hStdOutput = inheritable_copy(streams[DESCRIPTOR_OUTPUT]),
                          .hStdError = inheritable_copy(streams[DESCRIPTOR_ERROR])};
  PROCESS_INFORMATION child;
  DWORD flags = CREATE_SUSPENDED | (win32_has_console() ? 0 : CREATE_NO_WINDOW);
  bool started =
      CreateProcessA(NULL, line, NULL, NULL, TRUE, flags, NULL, *folder ? folder : NULL, &startup, &child);
  if (!started) win32_fail();
  CloseHandle(startup.hStdInput);
  CloseHandle(startup.hStdOutput);
  CloseHandle(startup.hStdError);
  port_end_spawn();
  free(line);
  if (!started) return false;
  shell->process = (int)child.dwProcessId;
  ARRAY_PUSH(commands, (Command){shell->process, child.hProcess, CreateJobObjectW(NULL, NULL)});
  AssignProcessToJobObject(ARRAY_LAST(commands).job, child.hProcess);
  ResumeThread(child.hThread);
  CloseHandle(child.hThread);
  return true;
}

bool shell_start(Shell *shell, const char *command, const char *folder, ShellPipe pipe) {
  int ends[2] = {-1, -1}, theirs = pipe == SHELL_TO_READ ? DESCRIPTOR_OUTPUT : DESCRIPTOR_INPUT;
  int streams[] = {DESCRIPTOR_INPUT, DESCRIPTOR_OUTPUT, DESCRIPTOR_ERROR};
  if (pipe != SHELL_ALONE && !port_open_pipe(ends, pipe == SHELL_TO_READ)) return false;
  if (pipe != SHELL_ALONE) streams[theirs] = ends[theirs];
  bool started = spawn(shell, command, folder, streams);
  shell->descriptor = ends[!theirs];
  if (pipe != SHELL_ALONE) descriptor_close(ends[theirs]);
  if (pipe != SHELL_ALONE && !started) descriptor_close(shell->descriptor);
  return started;
}

// A negative code would mean a signal, so a status loses its highest bit.
bool shell_has_ended(Shell *shell, int *code) {
  Command *command = find(shell);
  DWORD status = 0;
  if (command) {
    if (WaitForSingleObject(command->process, 0) == WAIT_TIMEOUT) return false;
    GetExitCodeProcess(command->process, &status);
    CloseHandle(command->process);
    CloseHandle(command->job);
    ARRAY_REMOVE(commands, (size_t)(command - commands.items));
  }
  *code = (int)(status & INT_MAX);
  shell->process = 0;
  return true;
}

void shell_kill(const Shell *shell) {
  const Command *command = find(shell);
  if (!command) return;
  TerminateJobObject(command->job, 1);
  TerminateProcess(command->process, 1); // in case it could not join the job
}
