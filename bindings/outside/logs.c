#include "outside/logs.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/map.h"
#include "base/root.h"
#include "base/text.h"
#include "os/descriptor.h"
#include "os/filesystem.h"
#include "outside/effects.h"
#include "outside/undo.h"
#include "session/app.h"

#include <errno.h>

enum { MOST_MARKS = 1 << 18 }; // for all the logs: over an hour of one that grows in every frame

typedef struct {
  int frame;
  int64_t body_size; // before that frame
} Mark;

typedef struct {
  char *path;
  int64_t heading_size, kept_heading_size; // they differ until a save is kept or undone
  bool is_being_headed, has_body;
  int64_t size;          // as the sketch left it
  int earliest_takeover; // from an earlier frame, the new run may never open the file
  ARRAY(Mark) marks;
} Log;

static struct {
  ARRAY(Log) all;
  Map by_path;
  size_t marks;
  int last_marked_frame;
  bool any_is_being_headed;
} logs;

static void release(void) {
  ARRAY_EACH (log, logs.all) {
    free(log->path);
    free(log->marks.items);
  }
  ARRAY_FREE(logs.all);
  map_free(&logs.by_path);
}
ROOT_STATE(logs, LIFETIME_RUN, release)

static Log *find(const char *path, bool make) {
  uint64_t key = hash_string(0, path) | 1;
  if (make && app.options->command == COMMAND_RUN && map_get(&logs.by_path, key) < 0) {
    *map_slot(&logs.by_path, key) = (int)logs.all.count;
    ARRAY_PUSH(logs.all, (Log){.path = string_copy(path)});
  }
  int position = map_get(&logs.by_path, key);
  return position < 0 ? NULL : &logs.all.items[position];
}

static void drop_marks(Log *log) {
  logs.marks -= log->marks.count;
  ARRAY_FREE(log->marks);
}

static void start_over(Log *log) {
  drop_marks(log);
  *log = (Log){.path = log->path};
}

void logs_forget(const char *path) {
  Log *log = find(path, false);
  if (log && !(frame_is_top_level() && undo_is_open())) start_over(log);
}

void logs_note_emptied(const char *path) {
  logs_forget(path);
  Log *log = frame_is_top_level() ? find(path, true) : NULL;
  if (log) logs.any_is_being_headed = log->is_being_headed = true;
}

static int64_t size_of(const Log *log) {
  FileStatus status;
  return path_status(log->path, &status) ? status.size : 0;
}

static void finish_heading(Log *log, int64_t size) {
  log->is_being_headed = false;
  log->heading_size = size;
  if (!undo_is_open())
    log->kept_heading_size = size;
  else if (log->has_body && !undo_append_former(log->path, log->kept_heading_size))
    log_warning(log->path, 0, "what was logged before this save cannot be kept: %s", strerror(errno));
  log->size = size_of(log);
  effects_note_change(log->path);
}

static void drop_older_marks(void) {
  ARRAY_EACH (log, logs.all) {
    size_t dropped = (log->marks.count + 1) / 2;
    if (dropped == 0) continue;
    logs.marks -= dropped;
    log->marks.count -= dropped;
    memmove(log->marks.items, log->marks.items + dropped, log->marks.count * sizeof(Mark));
  }
}

void logs_note_write(const char *path, int64_t *size, size_t added, int earliest_takeover) {
  if (frame_is_top_level()) return;
  bool is_rewound = earliest_takeover != NEVER_CUT;
  Log *log = find(path, is_rewound);
  if (!log) return;
  if (log->is_being_headed) { // by a module that this frame has required
    finish_heading(log, *size);
    *size = size_of(log);
  }
  if (*size != log->size) drop_marks(log); // someone else has changed the file
  log->size = *size + (int64_t)added;
  log->has_body = true;
  if (is_rewound) log->earliest_takeover = earliest_takeover;
  int frame = frame_now()->number;
  if (!is_rewound || (log->marks.count && ARRAY_LAST(log->marks).frame >= frame)) return;
  if (++logs.marks > MOST_MARKS) drop_older_marks();
  ARRAY_PUSH(log->marks, (Mark){frame, *size - log->heading_size});
  logs.last_marked_frame = frame;
}

void logs_finish_headings(void) {
  if (!logs.any_is_being_headed) return;
  logs.any_is_being_headed = false;
  ARRAY_EACH (log, logs.all)
    if (log->is_being_headed) finish_heading(log, size_of(log));
}

void logs_end_save(bool kept) {
  ARRAY_EACH (log, logs.all) {
    if (!kept && log->marks.count) log->size = size_of(log);
    log->is_being_headed = false;
    log->heading_size = log->kept_heading_size = kept ? log->heading_size : log->kept_heading_size;
  }
}

// A file that the user has edited or replaced since is left alone.
static void cut(Log *log, int64_t size) {
  int file = descriptor_open_for(log->path, ACCESS_WRITE);
  if (file < 0) return;
  FileStatus status;
  if (descriptor_status(file, &status) && status.size == log->size && status.size > size &&
      undo_before_rewrite(log->path) && descriptor_truncate(file, size))
    log->size = size;
  descriptor_close(file);
  effects_note_change(log->path);
}

void logs_drop_frames_from(int frame) {
  if (logs.marks == 0 || logs.last_marked_frame < frame) return;
  ARRAY_EACH (log, logs.all) {
    size_t kept = log->marks.count;
    while (kept > 0 && log->marks.items[kept - 1].frame >= frame) kept--;
    if (kept < log->marks.count && frame >= log->earliest_takeover)
      cut(log, log->heading_size + log->marks.items[kept].body_size);
    logs.marks -= log->marks.count - kept;
    log->marks.count = kept;
  }
  logs.last_marked_frame = frame - 1;
}
