#include "os/program.h"

#include "base/path.h"
#include "base/text.h"
#include "os/filesystem.h"

#include <uv.h>

char *program_sibling(const char *name) {
  char own[PATH_TOO_LONG];
  if (uv_exepath(own, &(size_t){sizeof own}) != 0) return string_copy(name);
  return string_format("%.*s%s", (int)(path_name(own) - own), own, name);
}

void *program_find_function(const char *name) {
  uv_lib_t program;
  void *function = NULL;
  if (uv_dlopen(NULL, &program) == 0) uv_dlsym(&program, name, &function);
  uv_dlclose(&program);
  return function;
}
