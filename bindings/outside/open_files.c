#include "outside/open_files.h"

#include "base/hash.h"
#include "base/root.h"
#include "os/filesystem.h"

#include <errno.h>

enum { MOST_OPEN = 64, MOST_CLOSED_READERS = 8, SHARE_OF_LIMIT = 8 };

typedef struct {
  uint64_t path, key, inode;
  int descriptor; // -1 while it rests
  bool is_wanted; // the sketch has not closed it
  bool is_copy;   // of a file that has lost its name
} OpenFile;

static ARRAY(OpenFile) open_files; // the one last used comes last

static void release(void) {
  ARRAY_EACH (file, open_files)
    if (file->descriptor >= 0) descriptor_close(file->descriptor);
  ARRAY_FREE(open_files);
}
ROOT_STATE(open_files, LIFETIME_RUN, release)

static OpenFile entry_for(FileName name, int descriptor) {
  uint64_t path = hash_string(0, name.path), rest[] = {name.inode, name.access};
  return (OpenFile){path, hash_bytes(path, rest, sizeof rest), name.inode, descriptor, true, false};
}

static int find(uint64_t key) {
  int position = (int)open_files.count - 1;
  while (position >= 0 && open_files.items[position].key != key) position--;
  return position;
}

static bool close_at(size_t position) {
  int descriptor = open_files.items[position].descriptor;
  ARRAY_REMOVE(open_files, position);
  return descriptor < 0 || descriptor_close(descriptor);
}

static void keep_closed_readers(size_t most) {
  size_t seen = 0;
  for (size_t i = open_files.count; i-- > 0;)
    if (!open_files.items[i].is_wanted && ++seen > most) close_at(i);
}

void open_files_add(FileName name, int descriptor) {
  OpenFile file = entry_for(name, descriptor);
  int position = find(file.key);
  if (position >= 0) close_at((size_t)position);
  size_t most = descriptor_limit() / SHARE_OF_LIMIT;
  if (most > MOST_OPEN) most = MOST_OPEN;
  if (open_files.count > most) keep_closed_readers(0);
  if (open_files.count > most) close_at(0);
  ARRAY_PUSH(open_files, file);
}

int open_files_get(FileName name) {
  int position = find(entry_for(name, -1).key);
  if (position < 0 || open_files.items[position].descriptor < 0) {
    int descriptor = descriptor_open_for(name.path, name.access & ~(unsigned)ACCESS_EMPTY);
    if (descriptor >= 0) open_files_add(name, descriptor);
    return descriptor;
  }
  OpenFile file = open_files.items[position];
  ARRAY_REMOVE(open_files, (size_t)position);
  ARRAY_PUSH(open_files, file);
  return file.descriptor;
}

void open_files_rest(FileName name) {
  int position = OPEN_FILES_ARE_PINNED && !(name.access & ACCESS_WRITE) ? find(entry_for(name, -1).key) : -1;
  OpenFile *file = position < 0 ? NULL : open_files.items + position;
  if (!file || file->is_copy || file->descriptor < 0) return;
  descriptor_close(file->descriptor);
  file->descriptor = -1;
}

bool open_files_close(FileName name) {
  int position = find(entry_for(name, -1).key);
  if (position < 0) return true;
  if (name.access & ACCESS_WRITE) return close_at((size_t)position);
  open_files.items[position].is_wanted = false;
  keep_closed_readers(MOST_CLOSED_READERS);
  return true;
}

void open_files_close_path(const char *path) {
  uint64_t hash = hash_string(0, path);
  for (size_t i = open_files.count; i-- > 0;)
    if (open_files.items[i].path == hash) close_at(i);
}

static int nameless_copy(const char *path) {
  int from = descriptor_open_for(path, ACCESS_READ), copy = from < 0 ? -1 : descriptor_open_temporary();
  char bytes[1 << 16];
  ptrdiff_t count = -1;
  for (int64_t at = 0; copy >= 0 && (count = descriptor_read_at(from, at, bytes, sizeof bytes)) > 0;
       at += count)
    if (!descriptor_write_all_at(copy, at, bytes, (size_t)count)) break;
  if (from >= 0) descriptor_close(from);
  if (copy >= 0 && count != 0) descriptor_close(copy);
  return count == 0 ? copy : -1;
}

void open_files_unpin(const char *path, bool is_renamed) {
  FileStatus status;
  if (!OPEN_FILES_ARE_PINNED || !path_status(path, &status)) return;
  for (size_t i = open_files.count; i-- > 0;) {
    OpenFile *file = open_files.items + i;
    bool rests = file->descriptor < 0;
    bool is_its = file->inode == (uint64_t)status.inode || (rests && file->path == hash_string(0, path));
    if (!is_its || file->is_copy || (is_renamed && !rests)) continue;
    if (!rests) descriptor_close(file->descriptor);
    file->descriptor = file->is_wanted ? nameless_copy(path) : -1;
    file->is_copy = file->descriptor >= 0;
  }
}

void open_files_pin(const char *path) {
  if (!OPEN_FILES_ARE_PINNED) return;
  int cause = errno;
  open_files_close_path(path);
  errno = cause;
}
