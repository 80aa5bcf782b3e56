// What libuv lacks for files: other programs' open files, swapping and nameless files.
#include "base/text.h"
#include "os/descriptor.h"
#include "os/port.h"
#include "os/windows/win32.h"
#include "os/writers.h"

#include <errno.h>

// Windows would turn a writer away instead of making it wait, so reading holds none off.
Writers writers_hold_off(int descriptor, const char *path) {
  (void)descriptor, (void)path;
  return WRITERS_UNKNOWN;
}

// A file that has a writer cannot be opened on the terms that nobody writes to it.
bool writers_found_in_processes(const char *path) {
  HANDLE file =
      CreateFileA(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
  if (file == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_SHARING_VIOLATION;
  CloseHandle(file);
  return false;
}

// A virus scanner or an indexer often has a new file for a moment.
static bool is_worth_another_try(int *tries) {
  enum { MOST_TRIES = 25, MILLISECONDS_BETWEEN = 10 };
  DWORD cause = GetLastError();
  win32_fail();
  if (cause != ERROR_SHARING_VIOLATION && cause != ERROR_UNABLE_TO_REMOVE_REPLACED) return false;
  errno = EBUSY;
  Sleep(MILLISECONDS_BETWEEN);
  return ++*tries < MOST_TRIES;
}

// It takes two steps, but keeps what was replaced, and gives the new file the old one's rights.
bool port_exchange_files(const char *first, const char *second) {
  char *replaced = string_format("%s.old", first);
  bool swapped, moved;
  int tries = 0;
  do swapped = ReplaceFileA(second, first, replaced, REPLACEFILE_IGNORE_MERGE_ERRORS, NULL, NULL);
  while (!swapped && is_worth_another_try(&tries));
  // A failure may leave the old file under its new name. Neither move replaces anything.
  do moved = MoveFileA(replaced, swapped ? first : second);
  while (swapped && !moved && is_worth_another_try(&tries));
  free(replaced);
  return swapped && moved;
}

int port_open_nameless_file(void) { return descriptor_open_temporary(); }

// msvcrt.dll's table has so many places.
size_t descriptor_limit(void) { return 2048; }
