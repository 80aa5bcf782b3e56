// Commands, pipes and devices, which cannot be opened again where they were left. A handle in Lua's heap
// holds only a number, which is never used twice, so a restored handle at worst finds its channel closed.
// Every wait here ends when the watchdog says so. Failures are minus errno.
#pragma once

#include "os/shell.h"

#include <stddef.h>
#include <stdint.h>

enum { CHANNEL_STANDARD_INPUT = 1 };

// Whether the sketch may open one more. It never gets the descriptors that Luster needs.
bool channels_have_room(void);
int64_t channel_open_device(const char *path, unsigned access);
int64_t channel_start_command(const char *command, ShellPipe pipe);
bool channel_is_open(int64_t channel);
// What was read lately can be read again, by a handle that has been restored. A closed one is at its end.
int64_t channel_read(int64_t channel, int64_t position, void *bytes, size_t size);
int64_t channel_write(int64_t channel, const void *bytes, size_t size);
// Waits for a command to end, and gives its code as shell_has_ended does.
int channel_close(int64_t channel);
// The same with no wait, for a handle that has been collected.
void channel_abandon(int64_t channel);

// One that was open before a save stays so until the save is kept. A failed save loses those that it opened.
void channels_begin_save(void);
void channels_end_save(bool kept);
void channels_drop_frames_from(int frame);
