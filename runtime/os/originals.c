#include "os/originals.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/map.h"

#include <pthread.h>
#include <sys/stat.h>

// It lasts as long as the process.
static struct {
  pthread_mutex_t lock;
  ARRAY(char *) real_paths;
  Map by_path, by_inode; // positions in `real_paths`
  Map waived;            // versions of files
} originals = {.lock = PTHREAD_MUTEX_INITIALIZER};

static uint64_t path_key(const char *real_path) { return hash_string(0, real_path) | 1; }

static uint64_t inode_key(const struct stat *status) {
  return hash_bytes(status->st_dev, &status->st_ino, sizeof status->st_ino) | 1;
}

static uint64_t version_key(const struct stat *status) {
  int64_t stamp[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
  return hash_bytes(inode_key(status), stamp, sizeof stamp) | 1;
}

// The caller frees the real path. NULL for anything but an ordinary file.
static char *identify(const char *path, struct stat *status) {
  return stat(path, status) == 0 && S_ISREG(status->st_mode) ? realpath(path, NULL) : NULL;
}

void originals_add(const char *path) {
  struct stat status;
  char *real_path = identify(path, &status);
  if (!real_path) return;
  pthread_mutex_lock(&originals.lock);
  int *position = map_slot(&originals.by_path, path_key(real_path));
  if (*position < 0) {
    *position = (int)originals.real_paths.count;
    ARRAY_PUSH(originals.real_paths, real_path);
  } else {
    free(real_path);
  }
  *map_slot(&originals.by_inode, inode_key(&status)) = *position;
  pthread_mutex_unlock(&originals.lock);
}

void originals_waive(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) return;
  pthread_mutex_lock(&originals.lock);
  *map_slot(&originals.waived, version_key(&status)) = 0;
  pthread_mutex_unlock(&originals.lock);
}

// A deleted file's inode soon goes to another, so the name that it was read by must still lead to it.
static const char *other_name_of(const struct stat *status) {
  int position = map_get(&originals.by_inode, inode_key(status));
  const char *name = position < 0 ? NULL : originals.real_paths.items[position];
  struct stat now;
  return name && stat(name, &now) == 0 && inode_key(&now) == inode_key(status) ? name : NULL;
}

bool originals_check_output(const char *output, Error *error) {
  struct stat status;
  char *real_path = identify(output, &status);
  if (!real_path) return true;
  pthread_mutex_lock(&originals.lock);
  const char *original =
      map_get(&originals.by_path, path_key(real_path)) >= 0 ? real_path : other_name_of(&status);
  bool allowed = !original || map_get(&originals.waived, version_key(&status)) >= 0;
  pthread_mutex_unlock(&originals.lock);
  if (!allowed)
    error_at(error, output, 0, "the output would replace %s, which this run reads: give it another name",
             original);
  free(real_path);
  return allowed;
}
