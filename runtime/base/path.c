#include "base/path.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#ifdef _WIN32
enum { IS_WINDOWS = true };
#else
enum { IS_WINDOWS = false };
#endif

bool path_is_separator(char character) { return character == '/' || (IS_WINDOWS && character == '\\'); }

static size_t drive_length(const char *path) {
  return IS_WINDOWS && isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
}

size_t path_root_length(const char *path) {
  size_t length = drive_length(path);
  if (IS_WINDOWS && path_is_separator(path[0]) && path_is_separator(path[1])) {
    length = 2 + strcspn(path + 2, "/\\"); // a server, and then its share
    if (path[length]) length += 1 + strcspn(path + length + 1, "/\\");
  }
  return length + path_is_separator(path[length]);
}

const char *path_fault(const char *path) {
  if (!IS_WINDOWS) return NULL;
  if (strchr(path, '"'))
    return "the name has a quote in it. Windows leaves one where a quoted path ends in a backslash, so take "
           "that off";
  return strpbrk(path + path_root_length(path), "<>:|?*") ? "Windows allows none of < > : | ? * in a name"
                                                          : NULL;
}

const char *path_skip_here(const char *path) {
  while (path[0] == '.' && path_is_separator(path[1]))
    for (path++; path_is_separator(*path);) path++;
  return path;
}

// It goes on with the kind of slash that the folder has.
char *path_join(const char *folder, const char *name) {
  if (path_root_length(name) || !folder[0]) return string_copy(name);
  const char *slash = IS_WINDOWS && strchr(folder, '\\') ? "\\" : "/";
  return string_format("%s%s%s", folder, *path_name(folder) ? slash : "", path_skip_here(name));
}

char *path_folder(const char *path) { return string_slice(path, (size_t)(path_name(path) - path)); }

const char *path_name(const char *path) {
  const char *start = path + drive_length(path), *name = path + strlen(path);
  while (name > start && !path_is_separator(name[-1])) name--;
  return name;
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
