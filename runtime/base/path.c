#include "base/path.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

char *path_join(const char *folder, const char *name) {
  if (name[0] == '/' || !folder[0]) return string_copy(name);
  while (string_starts_with(name, "./")) name += 2;
  return string_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

char *path_folder(const char *path) { return string_slice(path, (size_t)(path_name(path) - path)); }

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
  const char *dot = strrchr(path_name(path), '.');
  return dot ? dot + 1 : "";
}

bool path_has_extension(const char *path, const char *extension) {
  return strcasecmp(path_extension(path), extension) == 0;
}

bool path_has_any_extension(const char *path, const char *const *extensions) {
  while (*extensions && !path_has_extension(path, *extensions)) extensions++;
  return *extensions != NULL;
}
