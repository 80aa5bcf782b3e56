#include "os/watch.h"

#include "base/hash.h"
#include "base/text.h"
#include "os/clock.h"
#include "os/originals.h"
#include "os/writers.h"

#include <errno.h>

typedef struct {
  int64_t inode, size, modified, changed;
} Stamp;

struct WatchedFile {
  char *path;
  size_t limit;
  Stamp stamp;
  bool stamp_trusted; // a later write cannot share it
  uint64_t hash;      // of the contents in use; 0 when there are none
  uint64_t candidate; // contents seen once, where no lease vouches for them
  Stamp before_command;
  bool saved, saved_since_prune, needed, is_data, changed_with_command;
};

typedef enum { UNCHANGED, UNSETTLED, SAVED } Verdict;

static const int64_t SECOND = 1000000000;
enum { MOST_DATA_TO_COMPARE = 16 << 20 }; // a larger file is known by its stamp alone

static Stamp stamp_of(const FileStatus *status) {
  return (Stamp){status->inode, status->size, status->modified, status->changed};
}

// Two saves within one tick of the file system's clock get one stamp, so a young stamp proves nothing.
static void record_stamp(WatchedFile *file, const FileStatus *status, double read_at) {
  file->stamp = stamp_of(status);
  int64_t tick = status->changed % SECOND ? SECOND / 50 : 2 * SECOND;
  int64_t now = (int64_t)(read_at * 1e9);
  file->stamp_trusted = llabs(now - status->changed) > tick && llabs(now - status->modified) > tick;
}

static bool has_moved_on(const char *path, const FileStatus *status) {
  FileStatus now;
  return !path_status(path, &now) || now.size != status->size || now.modified != status->modified;
}

// On Windows a writer may keep readers out. The search for one would itself keep a writer out for a moment,
// so it is made only for new contents.
static FileState read_stamped(WatchedFile *file, Blob *blob, uint64_t *hash, Error *error) {
  double read_at = clock_date();
  FileStatus status;
  errno = 0;
  FileState state = file_inspect(file->path, file->limit, blob, &status, error);
  uint64_t found = state == FILE_FAILED ? 0 : hash_bytes(0, blob->bytes, blob->size) | 1;
  if (state == FILE_FAILED && errno == EBUSY) state = FILE_BUSY;
  if (state == FILE_UNVERIFIED && WRITERS_ARE_ALL_FOUND && found != file->hash)
    state =
        writers_found_in_processes(file->path) || has_moved_on(file->path, &status) ? FILE_BUSY : FILE_WHOLE;
  *hash = state == FILE_BUSY ? 0 : found;
  file->stamp_trusted = false;
  if (state >= FILE_UNVERIFIED) record_stamp(file, &status, read_at);
  return state;
}

static uint64_t key_of(const char *path) { return hash_string(0, path) | 1; }

static WatchedFile *find(const Watch *watch, const char *path) {
  int position = map_get(&watch->by_path, key_of(path));
  return position < 0 ? NULL : watch->files.items[position];
}

static WatchedFile *find_or_add(Watch *watch, const char *path) {
  WatchedFile *file = find(watch, path);
  if (file) return file;
  file = memory_new(1, sizeof *file);
  file->path = string_copy(path);
  *map_slot(&watch->by_path, key_of(path)) = (int)watch->files.count;
  ARRAY_PUSH(watch->files, file);
  return file;
}

bool watch_read(Watch *watch, const char *path, size_t limit, Blob *blob, Error *error) {
  if (!watch) return file_read(path, limit, blob, error);
  WatchedFile *file = find_or_add(watch, path);
  file->limit = limit;
  file->needed = true;
  file->is_data = false;
  originals_add(path);
  FileState state = read_stamped(file, blob, &file->hash, error);
  for (int waited = 0; state == FILE_BUSY && waited < 250; waited++) {
    free(blob->bytes);
    clock_wait(0.001);
    state = read_stamped(file, blob, &file->hash, error);
  }
  if (state != FILE_BUSY) return state != FILE_FAILED;
  free(blob->bytes);
  *blob = (Blob){0};
  file->hash = 0;
  return error_at(error, path, 0, "another program is still writing this file");
}

uint64_t watch_hash(const Watch *watch, const char *path) {
  const WatchedFile *file = find(watch, path);
  return file ? file->hash : 0;
}

uint64_t watch_digest(const Watch *watch) {
  uint64_t digest = 0;
  ARRAY_EACH (file, watch->files) digest = hash_bytes(digest, &(*file)->hash, sizeof digest);
  return digest;
}

void watch_missing(Watch *watch, const char *path, size_t limit) {
  WatchedFile *file = find_or_add(watch, path);
  *file = (WatchedFile){.path = file->path, .limit = limit, .needed = true};
}

static uint64_t hash_of_stamp(const FileStatus *status) {
  Stamp stamp = stamp_of(status);
  return hash_bytes(0, &stamp, sizeof stamp) | 1;
}

// The contents are not read, since a log grows with every frame.
static void take_as_seen(WatchedFile *file, const FileStatus *status) {
  file->stamp = stamp_of(status);
  file->stamp_trusted = true;
  file->hash = hash_of_stamp(status);
}

void watch_data(Watch *watch, const char *path) {
  bool is_new = !find(watch, path);
  WatchedFile *file = find_or_add(watch, path);
  file->needed = true;
  if (!is_new) return;
  file->is_data = true;
  file->limit = MOST_DATA_TO_COMPARE;
  FileStatus status;
  if (!path_status(path, &status) || !status.is_file) return;
  Blob blob;
  Error ignored;
  if (read_stamped(file, &blob, &file->hash, &ignored) < FILE_UNVERIFIED) take_as_seen(file, &status);
  free(blob.bytes);
}

bool watch_ignore_own_write(Watch *watch, const char *path) {
  FileStatus written, status;
  if (!path_status(path, &written)) return false;
  bool found = false;
  ARRAY_EACH (file, watch->files) {
    if (!path_status((*file)->path, &status)) continue;
    if (status.device != written.device || status.inode != written.inode) continue;
    take_as_seen(*file, &status);
    found = true;
  }
  return found;
}

void watch_begin_command(Watch *watch) {
  ARRAY_EACH (file, watch->files) {
    FileStatus status = {0};
    path_status((*file)->path, &status);
    (*file)->before_command = stamp_of(&status);
  }
}

void watch_end_command(Watch *watch, bool is_sure) {
  ARRAY_EACH (entry, watch->files) {
    WatchedFile *file = *entry;
    FileStatus status = {0};
    path_status(file->path, &status);
    Stamp stamp = stamp_of(&status);
    bool changed = memcmp(&stamp, &file->before_command, sizeof stamp) != 0;
    if (changed && ((is_sure && file->is_data) || file->changed_with_command)) take_as_seen(file, &status);
    file->changed_with_command = changed;
  }
}

static Verdict poll_file(WatchedFile *file) {
  FileStatus status;
  if (!path_status(file->path, &status) || status.size == 0) return UNCHANGED;
  Stamp stamp = stamp_of(&status);
  if (file->stamp_trusted && memcmp(&stamp, &file->stamp, sizeof stamp) == 0) return UNCHANGED;

  Blob blob;
  Error ignored;
  uint64_t hash;
  FileState state = read_stamped(file, &blob, &hash, &ignored);
  free(blob.bytes);
  if (state == FILE_BUSY) return UNSETTLED;
  bool oversized = (size_t)status.size > file->limit; // a save all the same, so that it gets its error
  if (oversized && file->is_data) {                   // it has settled once two looks find the same stamp
    hash = hash_of_stamp(&status);
    state = FILE_UNVERIFIED;
  }
  if ((blob.size == 0 && !oversized) || hash == file->hash) return UNCHANGED;
  if (state == FILE_UNVERIFIED && (hash != file->candidate || writers_found_in_processes(file->path))) {
    file->candidate = hash;
    file->stamp_trusted = false;
    return UNSETTLED;
  }
  file->hash = hash;
  return SAVED;
}

bool watch_changed(Watch *watch) {
  bool saved = false, unsettled = false;
  ARRAY_EACH (entry, watch->files) {
    WatchedFile *file = *entry;
    Verdict verdict = poll_file(file);
    file->saved |= verdict == SAVED;
    saved |= file->saved;
    unsettled |= verdict == UNSETTLED && !file->is_data;
  }
  if (!saved || unsettled) return false;
  ARRAY_EACH (entry, watch->files) {
    WatchedFile *file = *entry;
    if (file->saved) watch->last_saved = file;
    watch->data_saves += file->saved && file->is_data;
    file->saved_since_prune |= file->saved;
    file->saved = file->needed = false;
  }
  return true;
}

const char *watch_last_saved(const Watch *watch) {
  if (watch->last_saved) return watch->last_saved->path;
  return watch->files.count ? watch->files.items[0]->path : "";
}

static void free_file(WatchedFile *file) {
  free(file->path);
  free(file);
}

void watch_prune(Watch *watch) {
  size_t kept = 0;
  ARRAY_EACH (entry, watch->files) {
    WatchedFile *file = *entry;
    file->saved_since_prune = false;
    if (file->needed) {
      *map_slot(&watch->by_path, key_of(file->path)) = (int)kept;
      watch->files.items[kept++] = file;
      continue;
    }
    if (watch->last_saved == file) watch->last_saved = NULL;
    map_remove(&watch->by_path, key_of(file->path));
    free_file(file);
  }
  watch->files.count = kept;
}

bool watch_saved_since_prune(const Watch *watch, const char *path) {
  const WatchedFile *file = find(watch, path);
  return file && file->saved_since_prune;
}

size_t watch_bytes(const Watch *watch) {
  size_t bytes = 0;
  ARRAY_EACH (file, watch->files) bytes += (size_t)(*file)->stamp.size;
  return bytes;
}

void watch_free(Watch *watch) {
  ARRAY_EACH (file, watch->files) free_file(*file);
  ARRAY_FREE(watch->files);
  map_free(&watch->by_path);
  watch->last_saved = NULL;
}
