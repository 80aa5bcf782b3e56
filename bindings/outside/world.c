#include "outside/world.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/root.h"
#include "host/sources.h"
#include "os/filesystem.h"
#include "outside/effects.h"
#include "outside/logs.h"
#include "outside/undo.h"
#include "session/app.h"

#include <errno.h>

enum { ASK_OPEN = 1, ASK_START, ASK_READ, ASK_SIZE, ASK_CLOSE, ASK_REMOVE, ASK_RENAME };

static uint64_t call_key(int kind, const char *text, uint64_t first, uint64_t second) {
  uint64_t numbers[] = {(uint64_t)kind, first, second};
  return hash_string(hash_bytes(0, numbers, sizeof numbers), text);
}

// What the run has last opened for writing under each name. A pending target joins it, since opening it
// again would empty the file or start a second command.
static struct {
  ARRAY(Target) targets;
  Map by_name;
} outputs;

static void release(void) {
  ARRAY_FREE(outputs.targets);
  map_free(&outputs.by_name);
}
ROOT_STATE(outputs, LIFETIME_RUN, release)

static uint64_t output_key(const Target *target, const char *path) {
  return call_key(ASK_OPEN, path, target->access, target->kind == TARGET_COMMAND) | 1;
}

static int64_t note_output(int64_t result, const Target *target, const char *path) {
  if (result < 0 || !(target->access & ACCESS_WRITE) || app.options->command != COMMAND_RUN) return result;
  int *position = map_slot(&outputs.by_name, output_key(target, path));
  if (*position < 0) {
    *position = (int)outputs.targets.count;
    ARRAY_PUSH(outputs.targets, *target);
  }
  outputs.targets.items[*position] = *target;
  return result;
}

static FileName name_of(const Target *target, const char *path) {
  return (FileName){path, target->number, target->access};
}

static bool recall_target(uint64_t key, Target *target, int64_t *result) {
  Reply reply;
  if (!journal_recall(key, &reply)) return false;
  memcpy(target, reply.bytes, sizeof *target);
  *result = reply.number;
  return true;
}

static int64_t open_channel(int64_t channel, Target *target) {
  if (channel < 0) return channel;
  target->number = (uint64_t)channel;
  return 0;
}

static int64_t open_now(const char *path, unsigned access, Target *target) {
  FileStatus status;
  if (path_status(path, &status) && !status.is_file && !status.is_folder) {
    target->kind = TARGET_CHANNEL;
    return open_channel(channel_open_device(path, access), target);
  }
  if (access & ACCESS_EMPTY ? !undo_before_rewrite(path)
                            : access & ACCESS_CREATE && !undo_before_append(path))
    return -errno;
  int descriptor = descriptor_open_for(path, access);
  if (descriptor < 0) return -errno;
  descriptor_status(descriptor, &status);
  target->number = (uint64_t)status.inode;
  open_files_add(name_of(target, path), descriptor);
  open_files_rest(name_of(target, path));
  if (access & ACCESS_EMPTY) logs_note_emptied(path);
  if (access & ACCESS_WRITE)
    effects_note_change(path);
  else
    target->version = hash_bytes((uint64_t)status.size, &status.modified, sizeof status.modified);
  return 0;
}

int64_t world_open(const char *path, unsigned access, Target *target) {
  *target = (Target){.kind = TARGET_FILE, .access = access};
  if (access & ACCESS_READ && !(access & ACCESS_EMPTY) && frame_is_top_level() &&
      app.options->command == COMMAND_RUN)
    watch_data(sources_watch(), path);
  uint64_t key = call_key(ASK_OPEN, path, access, 0);
  int64_t result;
  if (recall_target(key, target, &result)) return result;
  target->is_pending = access & ACCESS_WRITE && effects_withhold();
  if (target->is_pending) return access & ACCESS_CREATE || path_exists(path) ? 0 : -errno;
  result = note_output(open_now(path, access, target), target, path);
  return effects_record(key, (Reply){result, target, sizeof *target});
}

// A command whose output is wanted runs if the journal lacks that, as it does when edited code asks in a
// replay. The journal has the output from then on.
int64_t world_start(const char *command, ShellPipe pipe, Target *target) {
  *target = (Target){.kind = TARGET_COMMAND, .access = pipe == SHELL_TO_READ ? ACCESS_READ : ACCESS_WRITE};
  uint64_t key = call_key(ASK_START, command, pipe, 0);
  int64_t result;
  if (recall_target(key, target, &result)) return result;
  target->is_pending = effects_withhold() && (pipe != SHELL_TO_READ || app.options->is_trial);
  if (target->is_pending) return 0;
  result = open_channel(channel_start_command(command, pipe), target);
  if (pipe == SHELL_TO_WRITE) note_output(result, target, command);
  journal_record(key, (Reply){result, target, sizeof *target});
  return result;
}

int64_t world_read(const Target *target, const char *path, int64_t position, void *bytes, size_t size) {
  uint64_t key = call_key(ASK_READ, path, target->number, (uint64_t)position);
  Reply reply;
  if (journal_recall(key, &reply)) {
    memcpy(bytes, reply.bytes, reply.size);
    return reply.number;
  }
  if (target->kind != TARGET_FILE) {
    int64_t count = channel_read((int64_t)target->number, position, bytes, size);
    journal_record(key, (Reply){count, bytes, count > 0 ? (size_t)count : 0});
    return count;
  }
  if (target->access & ACCESS_CREATE && effects_withhold() &&
      (target->access & ACCESS_EMPTY || !path_exists(path)))
    return 0;
  int descriptor = open_files_get(name_of(target, path));
  int64_t count = descriptor < 0 ? -1 : descriptor_read_at(descriptor, position, bytes, size);
  reply = count < 0 ? (Reply){.number = -errno} : (Reply){count, bytes, (size_t)count};
  open_files_rest(name_of(target, path));
  return effects_record(key, reply);
}

static int64_t size_now(int descriptor) {
  FileStatus status;
  return descriptor >= 0 && descriptor_status(descriptor, &status) ? status.size : -errno;
}

int64_t world_size(const Target *target, const char *path) {
  uint64_t key = call_key(ASK_SIZE, path, target->number, 0);
  Reply reply;
  if (journal_recall(key, &reply)) return reply.number;
  if (target->access & ACCESS_CREATE && effects_withhold() && !path_exists(path)) return 0;
  reply = (Reply){.number = size_now(open_files_get(name_of(target, path)))};
  open_files_rest(name_of(target, path));
  return effects_record(key, reply);
}

int64_t world_finish_opening(Target *target, const char *path) {
  if (!target->is_pending) return 0;
  int position = map_get(&outputs.by_name, output_key(target, path));
  Target opened = position < 0 ? *target : outputs.targets.items[position];
  if (position < 0 || (opened.kind != TARGET_FILE && !channel_is_open((int64_t)opened.number))) {
    opened.is_pending = false;
    int64_t result = opened.kind == TARGET_COMMAND
                         ? open_channel(channel_start_command(path, SHELL_TO_WRITE), &opened)
                         : open_now(path, opened.access, &opened);
    if (note_output(result, &opened, path) < 0) return result;
  }
  *target = opened;
  return 0;
}

int64_t world_write(const Target *target, const char *path, int64_t position, const void *bytes, size_t size,
                    int earliest_takeover) {
  if (target->kind != TARGET_FILE) return channel_write((int64_t)target->number, bytes, size);
  bool appends = position == AT_END;
  if (appends ? !undo_before_append(path) : !undo_before_rewrite(path)) return -errno;
  int descriptor = open_files_get(name_of(target, path));
  int64_t end = size_now(descriptor);
  if (end < 0) return end;
  int64_t added = appends ? (int64_t)size : position + (int64_t)size - end;
  logs_note_write(path, &end, added > 0 ? (size_t)added : 0, appends ? earliest_takeover : NEVER_CUT);
  effects_note_change(path);
  return effects_result(descriptor_write_all_at(descriptor, appends ? end : position, bytes, size));
}

int64_t world_close(const Target *target, const char *path) {
  if (target->kind == TARGET_FILE) return effects_result(open_files_close(name_of(target, path)));
  uint64_t key = call_key(ASK_CLOSE, path, target->number, 0);
  Reply reply;
  if (journal_recall(key, &reply)) return reply.number;
  if (!effects_are_done() && target->access != ACCESS_READ) return 0;
  reply = (Reply){.number = channel_close((int64_t)target->number)};
  journal_record(key, reply);
  return reply.number;
}

void world_abandon(const Target *target, const char *path) {
  if (target->kind == TARGET_FILE)
    open_files_close(name_of(target, path));
  else
    channel_abandon((int64_t)target->number);
}

// Where the journal has no reply, a withheld change succeeds.
static bool is_withheld(uint64_t key, int64_t *result) {
  Reply reply = {0};
  if (!journal_recall(key, &reply) && !effects_withhold()) return false;
  *result = reply.number;
  return true;
}

int64_t world_remove(const char *path) {
  uint64_t key = call_key(ASK_REMOVE, path, 0, 0);
  int64_t result;
  if (is_withheld(key, &result)) return result;
  open_files_unpin(path, false);
  result = effects_result(undo_before_removal(path) && path_remove(path));
  (result == 0 ? logs_forget : open_files_pin)(path);
  return effects_record(key, (Reply){.number = result});
}

// Handles that are open on the file go on writing to it under its new name, so its contents are copied too.
int64_t world_rename(const char *from, const char *to) {
  uint64_t key = call_key(ASK_RENAME, from, hash_string(0, to), 0);
  int64_t result;
  if (is_withheld(key, &result)) return result;
  open_files_unpin(from, true);
  open_files_unpin(to, false);
  result = effects_result(undo_before_rewrite(from) && undo_before_removal(to) && path_rename(from, to));
  if (result == 0) {
    undo_after_rename(from, to);
    logs_forget(from);
    logs_forget(to);
    effects_note_change(to);
  } else {
    open_files_pin(from);
    open_files_pin(to);
  }
  return effects_record(key, (Reply){.number = result});
}

int64_t world_before_replacing(const char *path) {
  if (effects_withhold()) return 1;
  effects_note_change(path);
  open_files_unpin(path, false);
  return effects_result(undo_before_rewrite(path));
}
