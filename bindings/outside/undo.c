#include "outside/undo.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/map.h"
#include "base/root.h"
#include "base/text.h"
#include "os/budget.h"
#include "os/filesystem.h"
#include "outside/effects.h"
#include "outside/open_files.h"

#include <errno.h>

typedef enum { WAS_MISSING, WAS_SHORTER, WAS_FILE, WAS_FOLDER, WAS_LINK, WAS_ELSEWHERE } Former;

typedef struct {
  Former former;
  char *path, *other; // the link's target, or the name before the move
  FileStatus status;
  int64_t offset; // of the contents, in the store
} Step;

static struct {
  bool is_open, has_store;
  ARRAY(Step) steps;
  Map noted; // each path's last step, since any name last changed
  int store;
  int64_t stored;
} undo;

static void release(void) {
  ARRAY_EACH (step, undo.steps) {
    free(step->path);
    free(step->other);
  }
  ARRAY_FREE(undo.steps);
  map_free(&undo.noted);
  if (undo.has_store) descriptor_close(undo.store);
  memset(&undo, 0, sizeof undo);
}
ROOT_STATE(undo, LIFETIME_RUN, release)

void undo_begin(void) {
  release();
  undo.is_open = true;
}

bool undo_is_open(void) { return undo.is_open; }

static void add(Step step, const char *path) {
  step.path = string_copy(path);
  *map_slot(&undo.noted, hash_string(0, path) | 1) = (int)undo.steps.count;
  ARRAY_PUSH(undo.steps, step);
}

static const Step *noted(const char *path) {
  int position = map_get(&undo.noted, hash_string(0, path) | 1);
  return position < 0 ? NULL : &undo.steps.items[position];
}

static bool add_contents(const char *path, FileStatus status) {
  if (!undo.has_store) undo.has_store = (undo.store = descriptor_open_temporary()) >= 0;
  int file = undo.has_store ? descriptor_open(path, OPEN_TO_READ) : -1;
  if (file < 0) return false;
  budget_pause(PAUSE_LOAD, 1);
  status.size = descriptor_copy(file, 0, undo.store, undo.stored, status.size);
  descriptor_close(file);
  budget_resume(PAUSE_LOAD, true);
  if (status.size < 0) return false;
  add((Step){.former = WAS_FILE, .status = status, .offset = undo.stored}, path);
  undo.stored += status.size;
  return true;
}

static bool before_write(const char *path, bool only_appends) {
  if (!undo.is_open) return true;
  const Step *last = noted(path);
  if (last && (last->former != WAS_SHORTER || only_appends)) return true;
  FileStatus status;
  if (!path_status(path, &status))
    add((Step){.former = WAS_MISSING}, path);
  else if (status.is_file && only_appends)
    add((Step){.former = WAS_SHORTER, .status = status}, path);
  else if (status.is_file)
    return add_contents(path, status);
  return true;
}

bool undo_before_append(const char *path) { return before_write(path, true); }

bool undo_before_rewrite(const char *path) { return before_write(path, false); }

bool undo_before_removal(const char *path) {
  if (!undo.is_open) return true;
  Step step = {.former = WAS_LINK, .other = link_read(path)};
  bool good = true;
  if (!step.other && path_status(path, &step.status) && step.status.is_file)
    good = add_contents(path, step.status);
  if (step.status.is_folder) step.former = WAS_FOLDER;
  if (step.other || step.status.is_folder) add(step, path);
  map_free(&undo.noted);
  return good;
}

void undo_after_making(const char *path) {
  if (undo.is_open) add((Step){.former = WAS_MISSING}, path);
}

void undo_after_rename(const char *from, const char *to) {
  if (!undo.is_open) return;
  add((Step){.former = WAS_ELSEWHERE, .other = string_copy(from)}, to);
  map_free(&undo.noted);
}

bool undo_append_former(const char *path, int64_t offset) {
  ARRAY_EACH (step, undo.steps) {
    if (step->former != WAS_FILE || strcmp(step->path, path) != 0) continue;
    int file = descriptor_open_for(path, ACCESS_WRITE);
    if (file < 0) return false;
    FileStatus status;
    bool good =
        descriptor_status(file, &status) && descriptor_copy(undo.store, step->offset + offset, file,
                                                            status.size, step->status.size - offset) >= 0;
    return descriptor_close(file) && good;
  }
  return true;
}

// It is written in place, so that other names of the file, and programs that have it open, see it too.
static bool put_back_contents(const Step *step) {
  int file = descriptor_open_for(step->path, ACCESS_WRITE | ACCESS_CREATE);
  if (file < 0) return false;
  bool good = descriptor_truncate(file, step->status.size) &&
              (step->former == WAS_SHORTER ||
               descriptor_copy(undo.store, step->offset, file, 0, step->status.size) >= 0);
  if (!descriptor_close(file) || !good) return false;
  path_restore_status(step->path, &step->status); // this fails harmlessly for another user's file
  return true;
}

// A link that led nowhere stays, and what was made through it goes.
static bool remove_what_was_made(const char *path) {
  open_files_unpin(path, false);
  char *real_path = path_resolve(path);
  bool good = !real_path || path_remove(real_path);
  free(real_path);
  return good;
}

// A removal may have failed, which leaves a folder or a link where it was.
static bool take_back(const Step *step) {
  switch (step->former) {
  case WAS_MISSING: return remove_what_was_made(step->path);
  case WAS_ELSEWHERE: return path_rename(step->path, step->other);
  case WAS_LINK: return path_is_taken(step->path) || link_make(step->path, step->other);
  case WAS_FOLDER:
    return path_is_taken(step->path) ||
           (folder_make(step->path) && path_restore_status(step->path, &step->status));
  default: return put_back_contents(step);
  }
}

void undo_end(bool keep) {
  for (size_t i = undo.steps.count; !keep && i-- > 0;) {
    const Step *step = &undo.steps.items[i];
    if (!take_back(step))
      log_warning(step->path, 0, "the failed save changed it, and it cannot be put back: %s",
                  strerror(errno));
    // A handle that was opened under a name which the save then made anew is still on its own file.
    if (step->former != WAS_MISSING) open_files_close_path(step->path);
    effects_note_change(step->former == WAS_ELSEWHERE ? step->other : step->path);
  }
  release();
}
