// All that a sketch asks of files and commands, or does to them. Each call is answered from the journal in a
// replay, withheld where effects are, and made ready to undo in a save. Failures are minus errno.
#pragma once

#include "outside/channels.h"
#include "outside/open_files.h"

// What has been opened. It holds no pointer, so Lua's heap can keep it.
typedef struct {
  enum { TARGET_FILE, TARGET_CHANNEL, TARGET_COMMAND } kind;
  unsigned access;
  bool is_pending;  // its opening was withheld, and the journal has no record of one
  uint64_t number;  // the inode or the channel
  uint64_t version; // of the contents, for a file that is only read
} Target;

int64_t world_open(const char *path, unsigned access, Target *target);
int64_t world_start(const char *command, ShellPipe pipe, Target *target);
// The path is the command's text for a command.
int64_t world_read(const Target *target, const char *path, int64_t position, void *bytes, size_t size);
int64_t world_size(const Target *target, const char *path);
// Goes before world_write, and really opens a target whose opening was withheld.
int64_t world_finish_opening(Target *target, const char *path);
enum { AT_END = -1 };
// `earliest_takeover` is as for logs_note_write.
int64_t world_write(const Target *target, const char *path, int64_t position, const void *bytes, size_t size,
                    int earliest_takeover);
// A command gives its code as shell_has_ended does.
int64_t world_close(const Target *target, const char *path);
void world_abandon(const Target *target, const char *path);

int64_t world_remove(const char *path);
int64_t world_rename(const char *from, const char *to);
// Goes before a file is replaced by other means. Returns 1 if that is to be left out.
int64_t world_before_replacing(const char *path);
