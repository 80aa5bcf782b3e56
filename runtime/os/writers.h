// Whether another program is in the middle of writing a file.
#pragma once

#include <stdbool.h>

typedef enum { WRITERS_SOME, WRITERS_UNKNOWN, WRITERS_NONE } Writers;

// Asks the file system about `path`, which is open for reading as `descriptor`. Where there are no writers,
// new ones wait until the descriptor is closed.
Writers writers_hold_off(int descriptor, const char *path);
// For when that cannot tell: searches the open files of the user's processes on this machine, which is slow.
bool writers_found_in_processes(const char *path);
// Whether that search is quick instead, and misses nobody.
#ifdef _WIN32
enum { WRITERS_ARE_ALL_FOUND = true };
#else
enum { WRITERS_ARE_ALL_FOUND = false };
#endif
