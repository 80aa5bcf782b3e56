#include "os/filesystem.h"

#include "base/text.h"
#include "os/port.h"

#include <uv.h>

// Given no callback, libuv makes a call at once and needs no loop.

static int64_t nanoseconds(uv_timespec_t time) { return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec; }

static FileStatus status_of(const uv_stat_t *found) {
  return (FileStatus){.is_file = (found->st_mode & S_IFMT) == S_IFREG,
                      .is_folder = (found->st_mode & S_IFMT) == S_IFDIR,
                      .is_pipe = (found->st_mode & S_IFMT) == S_IFIFO,
                      .device = (int64_t)found->st_dev,
                      .inode = (int64_t)found->st_ino,
                      .size = (int64_t)found->st_size,
                      .modified = nanoseconds(found->st_mtim),
                      .changed = nanoseconds(found->st_ctim),
                      .permissions = found->st_mode & 07777,
                      .owner = (unsigned)found->st_uid,
                      .group = (unsigned)found->st_gid};
}

// Windows opens a device such as NUL, and then refuses the question.
bool path_status(const char *path, FileStatus *status) {
  uv_fs_t request;
  int result = uv_fs_stat(NULL, &request, path, NULL);
  bool is_device = result == UV_EINVAL || result == UV_EISDIR;
  if (!is_device && !port_succeeded(result)) return false;
  *status = is_device ? (FileStatus){0} : status_of(&request.statbuf);
  return true;
}

bool descriptor_status(int descriptor, FileStatus *status) {
  uv_fs_t request;
  if (!port_succeeded(uv_fs_fstat(NULL, &request, descriptor, NULL))) return false;
  *status = status_of(&request.statbuf);
  return true;
}

bool path_exists(const char *path) { return path_status(path, &(FileStatus){0}); }

bool path_is_file(const char *path) {
  FileStatus status;
  return path_status(path, &status) && status.is_file;
}

bool path_is_folder(const char *path) {
  FileStatus status;
  return path_status(path, &status) && status.is_folder;
}

bool path_is_taken(const char *path) { return port_succeeded(uv_fs_lstat(NULL, &(uv_fs_t){0}, path, NULL)); }

bool path_is_writable(const char *path) {
  enum { WRITING = 2 }; // W_OK, which uv.h does not give on every system
  return port_succeeded(uv_fs_access(NULL, &(uv_fs_t){0}, path, WRITING, NULL));
}

char *path_resolve(const char *path) {
  uv_fs_t request;
  if (!port_succeeded(uv_fs_realpath(NULL, &request, path, NULL))) return NULL;
  char *resolved = string_copy(request.ptr);
  uv_fs_req_cleanup(&request);
  return resolved;
}

bool path_remove(const char *path) {
  uv_fs_t request;
  int result = uv_fs_unlink(NULL, &request, path, NULL);
  bool is_folder = result == UV_EISDIR || (result == UV_EPERM && path_is_folder(path));
  return port_succeeded(is_folder ? uv_fs_rmdir(NULL, &request, path, NULL) : result);
}

// Where an open file cannot be replaced, a virus scanner or an indexer often has it for a moment.
bool path_rename(const char *from, const char *to) {
  enum { MOST_TRIES = OPEN_FILES_ARE_PINNED ? 25 : 1, MILLISECONDS_BETWEEN = 10 };
  for (int tries = 1;; tries++) {
    int result = uv_fs_rename(NULL, &(uv_fs_t){0}, from, to, NULL);
    if (tries == MOST_TRIES || (result != UV_EPERM && result != UV_EBUSY)) return port_succeeded(result);
    uv_sleep(MILLISECONDS_BETWEEN);
  }
}

bool path_restore_status(const char *path, const FileStatus *status) {
  uv_fs_t request;
  double date = (double)status->modified / 1e9;
  return port_succeeded(uv_fs_utime(NULL, &request, path, date, date, NULL)) &&
         port_succeeded(uv_fs_chmod(NULL, &request, path, (int)status->permissions, NULL));
}

char *link_read(const char *path) {
  uv_fs_t request;
  if (!port_succeeded(uv_fs_readlink(NULL, &request, path, NULL))) return NULL;
  char *target = string_copy(request.ptr);
  uv_fs_req_cleanup(&request);
  return target;
}

bool link_make(const char *path, const char *target) {
  return port_succeeded(uv_fs_symlink(NULL, &(uv_fs_t){0}, target, path, 0, NULL));
}

bool folder_make(const char *path) {
  return port_succeeded(uv_fs_mkdir(NULL, &(uv_fs_t){0}, path, 0777, NULL));
}

static int compare_names(const void *a, const void *b) { return strcmp(*(char **)a, *(char **)b); }

bool folder_list(const char *path, FolderListing *listing) {
  *listing = (FolderListing){0};
  uv_fs_t request;
  if (!port_succeeded(uv_fs_scandir(NULL, &request, path[0] ? path : ".", 0, NULL))) return false;
  for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;)
    ARRAY_PUSH(*listing, string_copy(entry.name));
  uv_fs_req_cleanup(&request);
  if (listing->count) qsort((void *)listing->items, listing->count, sizeof(char *), compare_names);
  return true;
}

void folder_listing_free(FolderListing *listing) {
  ARRAY_EACH (name, *listing) free(*name);
  ARRAY_FREE(*listing);
}
