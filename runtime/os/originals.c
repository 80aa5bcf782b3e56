#include "os/originals.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/root.h"
#include "os/filesystem.h"

#include <stdatomic.h>
#include <uv.h>

typedef struct {
  ARRAY(char *) real_paths;
  Map by_path, by_inode; // positions in `real_paths`
} FileSet;

static struct {
  uv_mutex_t lock;
  FileSet of_run, lasting;
  Map waived; // versions of files
  atomic_uint restarts;
  RootEntry root_entry;
} originals;

static void forget_run(void) {
  uv_mutex_lock(&originals.lock);
  ARRAY_EACH (path, originals.of_run.real_paths) free(*path);
  ARRAY_FREE(originals.of_run.real_paths);
  map_free(&originals.of_run.by_path);
  map_free(&originals.of_run.by_inode);
  originals.restarts++;
  uv_mutex_unlock(&originals.lock);
}

// The root is given nothing to zero, since another thread may be reading a file during a restart.
__attribute__((constructor)) static void add_to_root(void) {
  if (uv_mutex_init(&originals.lock) != 0) memory_run_out();
  originals.root_entry = (RootEntry){.state = &originals, .size = 0, .release = forget_run};
  root_add(&originals.root_entry, LIFETIME_RUN);
}

unsigned originals_run(void) { return originals.restarts + 1; }

static uint64_t path_key(const char *real_path) { return hash_string(0, real_path) | 1; }

static uint64_t inode_key(const FileStatus *status) {
  return hash_bytes((uint64_t)status->device, &status->inode, sizeof status->inode) | 1;
}

static uint64_t version_key(const FileStatus *status) {
  int64_t stamp[] = {status->size, status->modified};
  return hash_bytes(inode_key(status), stamp, sizeof stamp) | 1;
}

// The caller frees the real path. NULL for anything but an ordinary file.
static char *identify(const char *path, FileStatus *status) {
  return path_status(path, status) && status->is_file ? path_resolve(path) : NULL;
}

static void add(FileSet *set, const char *path) {
  FileStatus status;
  char *real_path = identify(path, &status);
  if (!real_path) return;
  uv_mutex_lock(&originals.lock);
  int *position = map_slot(&set->by_path, path_key(real_path));
  if (*position < 0) {
    *position = (int)set->real_paths.count;
    ARRAY_PUSH(set->real_paths, real_path);
  } else {
    free(real_path);
  }
  *map_slot(&set->by_inode, inode_key(&status)) = *position;
  uv_mutex_unlock(&originals.lock);
}

void originals_add(const char *path) { add(&originals.of_run, path); }

void originals_add_lasting(const char *path) { add(&originals.lasting, path); }

void originals_waive(const char *path) {
  FileStatus status;
  if (!path_status(path, &status)) return;
  uv_mutex_lock(&originals.lock);
  *map_slot(&originals.waived, version_key(&status)) = 0;
  uv_mutex_unlock(&originals.lock);
}

// A deleted file's inode soon goes to another, so the name that it was read by must still lead to it.
static const char *name_in(const FileSet *set, const char *real_path, const FileStatus *status) {
  if (map_get(&set->by_path, path_key(real_path)) >= 0) return real_path;
  int position = map_get(&set->by_inode, inode_key(status));
  const char *name = position < 0 ? NULL : set->real_paths.items[position];
  FileStatus now;
  return name && path_status(name, &now) && inode_key(&now) == inode_key(status) ? name : NULL;
}

bool originals_check_output(const char *output, Error *error) {
  FileStatus status;
  char *real_path = identify(output, &status);
  if (!real_path) return true;
  uv_mutex_lock(&originals.lock);
  const char *original = name_in(&originals.of_run, real_path, &status);
  if (!original) original = name_in(&originals.lasting, real_path, &status);
  bool allowed = !original || map_get(&originals.waived, version_key(&status)) >= 0;
  if (!allowed)
    error_at(error, output, 0, "the output would replace %s, which this run reads: give it another name",
             original);
  uv_mutex_unlock(&originals.lock);
  free(real_path);
  return allowed;
}
