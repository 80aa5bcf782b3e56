#include "formats/model/obj_path.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/model/model_data.h"
#include "os/filesystem.h"

#include <limits.h>
#include <strings.h>

static char *to_unix(const char *name) {
  size_t length = strlen(name);
  bool quoted = length >= 2 && (name[0] == '"' || name[0] == '\'') && name[length - 1] == name[0];
  char *path = quoted ? string_slice(name + 1, length - 2) : string_copy(name);
  for (char *slash = path; (slash = strchr(slash, '\\'));) *slash = '/';
  return path;
}

// Of several entries that differ in case alone, the exact one wins, and then the first in byte order.
static char *join_in_any_case(const char *folder, const char *name) {
  char *path = path_join(folder, name);
  FolderListing listing;
  if (path_is_file(path) || path_is_folder(path) || !folder_list(folder, &listing)) return path;
  ARRAY_EACH (entry, listing) {
    if (strcasecmp(*entry, name) != 0) continue;
    free(path);
    path = path_join(folder, *entry);
    break;
  }
  folder_listing_free(&listing);
  return path;
}

// Spells each step as it is on disk, as far as the steps exist.
static char *resolve(const char *folder, const char *name) {
  size_t root = path_root_length(name);
  char *path = root ? string_slice(name, root) : string_copy(folder), *steps = string_copy(name + root);
  char *rest = steps;
  for (const char *step; (step = strsep(&rest, "/"));) {
    if (!step[0] || strcmp(step, ".") == 0) continue;
    char *longer = join_in_any_case(path, step);
    free(path);
    path = longer;
  }
  free(steps);
  return path;
}

static bool is_plausible(const char *path) {
  enum { MAX_STEPS = 64 };
  int steps = 0;
  for (const char *slash = path; (slash = strchr(slash, '/')); slash++) steps++;
  return steps <= MAX_STEPS && strlen(path) < PATH_TOO_LONG && path_name(path)[0];
}

char *obj_path_find(const char *folder, const char *name) {
  char *wanted = to_unix(name), *found = NULL;
  for (const char *tail = is_plausible(wanted) ? wanted : NULL; tail && !found;) {
    found = resolve(folder, tail);
    if (!path_is_file(found)) {
      free(found);
      found = NULL;
    }
    tail = strchr(tail, '/');
    if (tail) tail++;
  }
  free(wanted);
  return found;
}

static void await_one(const char *folder, const char *name, Watch *watch) {
  char *path = resolve(folder, name);
  Blob blob;
  Error missing;
  if (watch_read(watch, path, MODEL_MAX_FILE_BYTES, &blob, &missing)) free(blob.bytes);
  free(path);
}

void obj_path_await(const char *folder, const char *name, Watch *watch) {
  char *wanted = to_unix(name);
  if (watch && is_plausible(wanted)) {
    await_one(folder, wanted, watch);
    await_one(folder, path_name(wanted), watch);
  }
  free(wanted);
}
