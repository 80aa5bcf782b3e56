#include "os/atomic_file.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "os/originals.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; // as in Linux

static struct {
  AtomicFile *open; // newest first
  unsigned names_tried;
} drafts;

static bool cannot_write(const AtomicFile *draft, Error *error) {
  return error_at(error, draft->name, 0, "cannot write it: %s", strerror(errno));
}

static bool create_new(const char *path) {
  int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return descriptor >= 0 && close(descriptor) == 0;
}

// Machines that share a folder may also share a process id.
static bool create_beside_destination(AtomicFile *draft, const char *extension, Error *error) {
  char *folder = path_folder(draft->destination);
  while (!draft->path) {
    char *path = string_format("%s.luster-%d-%u.%s", folder, (int)getpid(), drafts.names_tried++, extension);
    if (create_new(path)) {
      draft->path = path;
      break;
    }
    bool taken = errno == EEXIST;
    cannot_write(draft, error);
    free(path);
    if (!taken) break;
  }
  free(folder);
  if (!draft->path) return false;
  draft->next = drafts.open;
  drafts.open = draft;
  return true;
}

// Unlike realpath, it also follows a link to a file that is yet to be made.
static bool follow_links(AtomicFile *draft) {
  for (int count = 0; count < MAX_LINKS; count++) {
    char target[PATH_MAX] = "";
    if (readlink(draft->destination, target, sizeof target - 1) < 0) return true;
    char *folder = path_folder(draft->destination);
    free(draft->destination);
    draft->destination = path_join(folder, target);
    free(folder);
  }
  errno = ELOOP;
  return false;
}

// A rename asks only the folder's permission, so the file's own is checked here.
static bool may_replace(const char *name, Error *error) {
  struct stat status;
  if (stat(name, &status) != 0) return true;
  if (!S_ISREG(status.st_mode)) return error_at(error, name, 0, "cannot write it: not an ordinary file");
  return ((status.st_mode & 0222) && access(name, W_OK) == 0) ||
         error_at(error, name, 0, "the file is read-only");
}

static bool open_as(AtomicFile *draft, const char *name, const char *extension, Error *error) {
  *draft = (AtomicFile){.name = string_copy(name), .destination = string_copy(name)};
  if (!follow_links(draft)) return cannot_write(draft, error);
  return may_replace(name, error) && create_beside_destination(draft, extension, error);
}

bool atomic_file_open(AtomicFile *draft, const char *name, Error *error) {
  return open_as(draft, name, "tmp", error) && originals_check_output(name, error);
}

bool atomic_file_open_with_extension(AtomicFile *draft, const char *name, Error *error) {
  return open_as(draft, name, path_extension(name), error) && originals_check_output(name, error);
}

bool atomic_file_open_edit(AtomicFile *draft, const char *name, Error *error) {
  return open_as(draft, name, "tmp", error);
}

void atomic_file_find_free_name(char name[ATOMIC_FILE_NUMBERED_BYTES], const char *extension) {
  struct stat status;
  for (int number = 1; number == 1 || lstat(name, &status) == 0; number++)
    snprintf(name, ATOMIC_FILE_NUMBERED_BYTES, "luster-%03d.%s", number, extension);
}

static void choose_free_name(AtomicFile *draft) {
  atomic_file_find_free_name(draft->name, draft->extension);
  memcpy(draft->destination, draft->name, ATOMIC_FILE_NUMBERED_BYTES);
}

bool atomic_file_open_numbered(AtomicFile *draft, const char *extension, Error *error) {
  *draft = (AtomicFile){.name = memory_new(ATOMIC_FILE_NUMBERED_BYTES, 1),
                        .destination = memory_new(ATOMIC_FILE_NUMBERED_BYTES, 1),
                        .extension = extension};
  choose_free_name(draft);
  return create_beside_destination(draft, "tmp", error);
}

// Making an empty file reserves the name against another Luster, on any file system.
static bool reserve_free_name(AtomicFile *draft) {
  do {
    choose_free_name(draft);
    if (create_new(draft->destination)) return true;
  } while (errno == EEXIST);
  return false;
}

static void forget_path(AtomicFile *draft) {
  AtomicFile **link = &drafts.open;
  while (*link != draft) link = &(*link)->next;
  *link = draft->next;
  free(draft->path);
  draft->path = NULL;
}

// Only root may give a file away, so another user's becomes ours, as it does in an editor.
static bool copy_rights(const char *from, const char *to) {
  struct stat old;
  if (stat(from, &old) != 0) return true;
  bool same_owner = chown(to, old.st_uid, old.st_gid) == 0;
  return chmod(to, old.st_mode & (same_owner ? 07777 : 0777)) == 0;
}

static bool take_place(AtomicFile *draft, Error *error) {
  draft->is_committed = rename(draft->path, draft->destination) == 0;
  return draft->is_committed || cannot_write(draft, error);
}

bool atomic_file_commit(AtomicFile *draft, Error *error) {
  if (draft->extension)
    return reserve_free_name(draft) ? take_place(draft, error) : cannot_write(draft, error);
  if (!originals_check_output(draft->name, error)) return false;
  if (!copy_rights(draft->destination, draft->path)) return cannot_write(draft, error);
  originals_waive(draft->path);
  return take_place(draft, error);
}

bool atomic_file_exchange(AtomicFile *draft, Error *error) {
  if (!copy_rights(draft->destination, draft->path)) return cannot_write(draft, error);
  if (renameat2(AT_FDCWD, draft->path, AT_FDCWD, draft->destination, RENAME_EXCHANGE) == 0) return true;
  return errno == EINVAL || errno == ENOSYS ? take_place(draft, error) : cannot_write(draft, error);
}

void atomic_file_close(AtomicFile *draft) {
  if (draft->path) {
    if (!draft->is_committed) unlink(draft->path);
    forget_path(draft);
  }
  free(draft->name);
  free(draft->destination);
  *draft = (AtomicFile){0};
}

void atomic_files_abandon(void) {
  for (const AtomicFile *draft = drafts.open; draft; draft = draft->next)
    if (!draft->is_committed) unlink(draft->path);
}
