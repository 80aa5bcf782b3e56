#include "os/program.h"

#include "base/path.h"
#include "base/text.h"
#include "os/filesystem.h"

#include <uv.h>

char *program_path(void) {
  char own[PATH_TOO_LONG];
  return string_copy(*PROGRAM_ITSELF || uv_exepath(own, &(size_t){sizeof own}) != 0 ? PROGRAM_ITSELF : own);
}

char *program_sibling(const char *name) {
  char own[PATH_TOO_LONG];
  if (uv_exepath(own, &(size_t){sizeof own}) != 0) return string_copy(name);
  return string_format("%.*s%s", (int)(path_name(own) - own), own, name);
}
