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

bool program_load_library(const char *library, const char *const *names, void **functions, Error *error) {
  uv_lib_t loaded;
  bool good = uv_dlopen(library, &loaded) == 0;
  for (size_t i = 0; good && names[i]; i++) good = uv_dlsym(&loaded, names[i], &functions[i]) == 0;
  if (good) return true;
  error_set(error, "cannot load a library: %s", uv_dlerror(&loaded));
  uv_dlclose(&loaded);
  return false;
}
