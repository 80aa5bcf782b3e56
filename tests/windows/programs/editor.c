// Saves files as editors on Windows do, since Wine's rules of sharing bind only its own programs. It obeys a
// line at a time, and answers each with 0 or the system's error.
//
// `open NAME` and `lock NAME` empty the file, and let others read it or keep them out. `write TEXT` adds a
// line, and `close` ends. `move NAME` and `replace NAME` put the file called "new" in its place.
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

static bool obey(const char *command, const char *rest, HANDLE *file) {
  DWORD count;
  if (strcmp(command, "write") == 0)
    return WriteFile(*file, rest, strlen(rest), &count, NULL) && WriteFile(*file, "\r\n", 2, &count, NULL);
  if (strcmp(command, "close") == 0) return CloseHandle(*file);
  if (strcmp(command, "move") == 0) return MoveFileExA("new", rest, MOVEFILE_REPLACE_EXISTING);
  if (strcmp(command, "replace") == 0) return ReplaceFileA(rest, "new", "backup", 0, NULL, NULL);
  DWORD sharing = strcmp(command, "open") == 0 ? FILE_SHARE_READ : 0;
  *file = CreateFileA(rest, GENERIC_WRITE, sharing, NULL, CREATE_ALWAYS, 0, NULL);
  return *file != INVALID_HANDLE_VALUE;
}

int main(void) {
  HANDLE file = NULL;
  for (char line[1024]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    line[strcspn(line, "\n")] = '\0';
    char *rest = line + strcspn(line, " ");
    if (*rest) *rest++ = '\0';
    printf("%lu\n", obey(line, rest, &file) ? 0 : GetLastError());
  }
  return 0;
}
