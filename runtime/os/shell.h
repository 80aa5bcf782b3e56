// Commands for the system's shell, which share Luster's standard streams. No call here waits for one.
#pragma once

#include <stdbool.h>

// A word with anything but letters, digits and these marks needs quotes round it.
#ifdef _WIN32
#define SHELL_PLAIN_MARKS "_-+./\\:"
#define SHELL_QUOTE "\""
#else
#define SHELL_PLAIN_MARKS "_-+./"
#define SHELL_QUOTE "'"
#endif

typedef enum { SHELL_ALONE, SHELL_TO_READ, SHELL_TO_WRITE } ShellPipe;

typedef struct {
  int process;    // 0 for none
  int descriptor; // Luster's end of the pipe, which never blocks; -1 for none
} Shell;

// A failure leaves the cause in errno. `folder` is where the command starts; "" is the current one.
bool shell_start(Shell *shell, const char *command, const char *folder, ShellPipe pipe);
// Whether it has ended, which clears `process`. `code` is its exit status, or minus the signal that ended it.
bool shell_has_ended(Shell *shell, int *code);
void shell_kill(const Shell *shell);
