#include "os/program.h"

#include <kiss_fftr.h>
#include <string.h>

// libuv looks for a newer mkstemp with this, and Emscripten's own ends the program.
void *dlsym(void *library, const char *name) { return (void)library, (void)name, NULL; }

// The player holds the one library that it can use.
bool program_load_library(const char *library, const char *const *names, void **functions, Error *error) {
  if (strcmp(library, KISSFFT_FILE) != 0) return error_set(error, "a web page has no %s", library);
  for (; *names; names++)
    *functions++ = strcmp(*names, "kiss_fftr") == 0 ? (void *)kiss_fftr : (void *)kiss_fftr_alloc;
  return true;
}
