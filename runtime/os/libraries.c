// The part of os/program.h that finds functions in shared libraries.
#include "os/program.h"

#include <uv.h>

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
