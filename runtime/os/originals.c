#include "os/originals.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/root.h"
#include "os/filesystem.h"

#include <uv.h>

static struct {
  uv_mutex_t lock;
  ARRAY(char *) real_paths;
  Map by_path, by_inode; // positions in `real_paths`
  Map waived;            // versions of files
  bool outlast_restarts;
  void (*listener)(const char *path);
  RootEntry run_entry, files_entry;
} originals;

void originals_keep_through_restarts(bool keep) { originals.outlast_restarts = keep; }

void originals_listen(void (*listener)(const char *path)) { originals.listener = listener; }

static void forget_reads(void) {
  if (originals.outlast_restarts) return;
  uv_mutex_lock(&originals.lock);
  ARRAY_EACH (path, originals.real_paths) free(*path);
  ARRAY_FREE(originals.real_paths);
  map_free(&originals.by_path);
  map_free(&originals.by_inode);
  uv_mutex_unlock(&originals.lock);
}

static void forget_waivers(void) {
  uv_mutex_lock(&originals.lock);
  map_free(&originals.waived);
  uv_mutex_unlock(&originals.lock);
}

// The root is given nothing to zero, since another thread may be reading a file during a restart.
__attribute__((constructor)) static void add_to_root(void) {
  if (uv_mutex_init(&originals.lock) != 0) memory_run_out();
  originals.run_entry = (RootEntry){.state = &originals, .size = 0, .release = forget_reads};
  root_add(&originals.run_entry, LIFETIME_RUN);
  originals.files_entry = (RootEntry){.state = &originals, .size = 0, .release = forget_waivers};
  root_add(&originals.files_entry, LIFETIME_FILES);
}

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

void originals_add(const char *path) {
  FileStatus status;
  char *real_path = identify(path, &status);
  if (!real_path) return;
  if (originals.listener) originals.listener(path);
  uv_mutex_lock(&originals.lock);
  int *position = map_slot(&originals.by_path, path_key(real_path));
  if (*position < 0) {
    *position = (int)originals.real_paths.count;
    ARRAY_PUSH(originals.real_paths, real_path);
  } else {
    free(real_path);
  }
  *map_slot(&originals.by_inode, inode_key(&status)) = *position;
  uv_mutex_unlock(&originals.lock);
}

void originals_waive(const char *path) {
  FileStatus status;
  if (!path_status(path, &status)) return;
  uv_mutex_lock(&originals.lock);
  *map_slot(&originals.waived, version_key(&status)) = 0;
  uv_mutex_unlock(&originals.lock);
}

// A deleted file's inode soon goes to another, so the name that it was read by must still lead to it.
static const char *name_read_by(const char *real_path, const FileStatus *status) {
  if (map_get(&originals.by_path, path_key(real_path)) >= 0) return real_path;
  int position = map_get(&originals.by_inode, inode_key(status));
  const char *name = position < 0 ? NULL : originals.real_paths.items[position];
  FileStatus now;
  return name && path_status(name, &now) && inode_key(&now) == inode_key(status) ? name : NULL;
}

bool originals_check_output(const char *output, Error *error) {
  FileStatus status;
  char *real_path = identify(output, &status);
  if (!real_path) return true;
  uv_mutex_lock(&originals.lock);
  const char *original = name_read_by(real_path, &status);
  bool allowed = !original || map_get(&originals.waived, version_key(&status)) >= 0;
  if (!allowed)
    error_at(error, output, 0, "the output would replace %s, which this run reads: give it another name",
             original);
  uv_mutex_unlock(&originals.lock);
  free(real_path);
  return allowed;
}
