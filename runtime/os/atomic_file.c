#include "os/atomic_file.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "os/descriptor.h"
#include "os/filesystem.h"
#include "os/originals.h"
#include "os/port.h"
#include "os/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { MAX_LINKS = 40 }; // as in Linux

static struct {
  AtomicFile *open; // newest first
  unsigned names_tried;
} atomic_files;

static bool cannot_write(const AtomicFile *file, Error *error) {
  return error_at(error, file->name, 0, "cannot write it: %s", strerror(errno));
}

static bool create_new(const char *path) {
  int descriptor = descriptor_open(path, OPEN_NEW);
  return descriptor >= 0 && descriptor_close(descriptor);
}

// Machines that share a folder may also share a process id.
static bool create_beside_destination(AtomicFile *file, const char *extension, Error *error) {
  char *folder = path_folder(file->destination);
  while (!file->path) {
    char *path = string_format("%s.luster-%d-%u.%s", folder, (int)uv_os_getpid(), atomic_files.names_tried++,
                               extension);
    if (create_new(path)) {
      file->path = path;
      break;
    }
    bool taken = errno == EEXIST;
    if (errno == ENOENT && *folder && !path_is_folder(folder))
      error_at(error, file->name, 0, "cannot write it: there is no folder '%s'", folder);
    else
      cannot_write(file, error);
    free(path);
    if (!taken) break;
  }
  free(folder);
  if (!file->path) return false;
  file->next = atomic_files.open;
  atomic_files.open = file;
  return true;
}

// Unlike realpath, it also follows a link to a file that is yet to be made.
static bool follow_links(AtomicFile *file) {
  for (int count = 0; count < MAX_LINKS; count++) {
    uv_fs_t link;
    if (uv_fs_readlink(NULL, &link, file->destination, NULL) < 0) return true;
    char *folder = path_folder(file->destination);
    free(file->destination);
    file->destination = path_join(folder, link.ptr);
    uv_fs_req_cleanup(&link);
    free(folder);
  }
  errno = ELOOP;
  return false;
}

// A rename asks only the folder's permission, so the file's own is checked here.
static bool may_replace(const char *name, Error *error) {
  FileStatus status;
  if (!path_status(name, &status)) return true;
  if (!status.is_file) return error_at(error, name, 0, "cannot write it: not an ordinary file");
  return ((status.permissions & 0222) && path_is_writable(name)) ||
         error_at(error, name, 0, "the file is read-only");
}

static bool open_as(AtomicFile *file, const char *name, const char *extension, Error *error) {
  *file = (AtomicFile){.name = string_copy(name), .destination = string_copy(name)};
  if (path_fault(name)) return error_at(error, name, 0, "cannot write it: %s", path_fault(name));
  if (!follow_links(file)) return cannot_write(file, error);
  return may_replace(name, error) && create_beside_destination(file, extension, error);
}

bool atomic_file_open(AtomicFile *file, const char *name, Error *error) {
  return open_as(file, name, "tmp", error) && originals_check_output(name, error);
}

bool atomic_file_open_with_extension(AtomicFile *file, const char *name, Error *error) {
  return open_as(file, name, path_extension(name), error) && originals_check_output(name, error);
}

bool atomic_file_open_edit(AtomicFile *file, const char *name, Error *error) {
  return open_as(file, name, "tmp", error);
}

void atomic_file_find_free_name(char name[ATOMIC_FILE_NUMBERED_BYTES], const char *extension) {
  for (int number = 1; number == 1 || path_is_taken(name); number++)
    snprintf(name, ATOMIC_FILE_NUMBERED_BYTES, "luster-%03d.%s", number, extension);
}

static void choose_free_name(AtomicFile *file) {
  atomic_file_find_free_name(file->name, file->extension);
  memcpy(file->destination, file->name, ATOMIC_FILE_NUMBERED_BYTES);
}

bool atomic_file_open_numbered(AtomicFile *file, const char *extension, Error *error) {
  *file = (AtomicFile){.name = memory_new(ATOMIC_FILE_NUMBERED_BYTES, 1),
                       .destination = memory_new(ATOMIC_FILE_NUMBERED_BYTES, 1),
                       .extension = extension};
  choose_free_name(file);
  return create_beside_destination(file, "tmp", error);
}

// Making an empty file reserves the name against another Luster, on any file system.
static bool reserve_free_name(AtomicFile *file) {
  do {
    choose_free_name(file);
    if (create_new(file->destination)) return true;
  } while (errno == EEXIST);
  return false;
}

static void forget_path(AtomicFile *file) {
  AtomicFile **link = &atomic_files.open;
  while (*link != file) link = &(*link)->next;
  *link = file->next;
  free(file->path);
  file->path = NULL;
}

// Only root may give a file away, so another user's becomes ours, as it does in an editor.
static bool copy_rights(const char *from, const char *to) {
  FileStatus old;
  uv_fs_t request;
  if (!path_status(from, &old)) return true;
  bool same_owner = uv_fs_chown(NULL, &request, to, old.owner, old.group, NULL) == 0;
  int permissions = (int)old.permissions & (same_owner ? 07777 : 0777);
  return port_succeeded(uv_fs_chmod(NULL, &request, to, permissions, NULL));
}

static bool take_place(AtomicFile *file, Error *error) {
  file->is_committed = path_rename(file->path, file->destination);
  return file->is_committed || cannot_write(file, error);
}

bool atomic_file_commit(AtomicFile *file, Error *error) {
  if (file->extension) return reserve_free_name(file) ? take_place(file, error) : cannot_write(file, error);
  if (!originals_check_output(file->name, error)) return false;
  if (!copy_rights(file->destination, file->path)) return cannot_write(file, error);
  originals_waive(file->path);
  return take_place(file, error);
}

bool atomic_file_exchange(AtomicFile *file, Error *error) {
  if (!copy_rights(file->destination, file->path)) return cannot_write(file, error);
  bool held_a_save = file->may_hold_a_save;
  file->may_hold_a_save = true; // first, since a sudden exit may come at any moment
  if (port_exchange_files(file->path, file->destination)) return true;
  file->may_hold_a_save = held_a_save;
  return errno == ENOTSUP ? take_place(file, error) : cannot_write(file, error);
}

void atomic_file_close(AtomicFile *file) {
  if (file->path) {
    if (!file->is_committed && !file->may_hold_a_save) path_remove(file->path);
    forget_path(file);
  }
  free(file->name);
  free(file->destination);
  *file = (AtomicFile){0};
}

static void abandon(const AtomicFile *file) {
  if (!file->may_hold_a_save) {
    path_remove(file->path);
    return;
  }
  const char *const words[] = {file->name, ": warning: another version of it is kept as ", file->path, "\n"};
  for (size_t i = 0; i < COUNT_OF(words); i++) terminal_print_now(words[i]);
}

void atomic_files_abandon(void) {
  for (const AtomicFile *file = atomic_files.open; file; file = file->next)
    if (!file->is_committed) abandon(file);
}
