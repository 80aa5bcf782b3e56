// Open files, pipes and sockets, by number. A call that fails leaves the cause in errno. None allocates, and
// no child inherits what is opened here.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DESCRIPTOR_INPUT, DESCRIPTOR_OUTPUT, DESCRIPTOR_ERROR };

typedef enum {
  OPEN_TO_READ,    // it does not wait for a named pipe's writer
  OPEN_TO_REPLACE, // it makes the file, or empties it
  OPEN_NEW,        // it fails with EEXIST if the name is taken
} OpenMode;

// Returns -1 on failure.
int descriptor_open(const char *path, OpenMode mode);

// The parts of a mode of fopen's.
enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_APPEND = 4, ACCESS_CREATE = 8, ACCESS_EMPTY = 16 };
// Neither this nor a read or write of the result waits for the other end of a pipe or a device.
int descriptor_open_for(const char *path, unsigned access);
// Opens an empty file in the system's temporary folder, which is gone once it is closed.
int descriptor_open_temporary(void);
// How many the process may have open.
size_t descriptor_limit(void);
bool descriptor_close(int descriptor);
// These two return how many bytes they moved, or -1. A read returns 0 at the end.
ptrdiff_t descriptor_read(int descriptor, void *bytes, size_t size);
ptrdiff_t descriptor_write(int descriptor, const void *bytes, size_t size);
bool descriptor_write_all(int descriptor, const void *bytes, size_t size);
// The same at an offset, leaving the descriptor's own position alone.
ptrdiff_t descriptor_read_at(int descriptor, int64_t offset, void *bytes, size_t size);
bool descriptor_write_all_at(int descriptor, int64_t offset, const void *bytes, size_t size);
// Copies up to `size` bytes, stopping at the end of `from`. Returns how many, or -1.
int64_t descriptor_copy(int from, int64_t from_offset, int to, int64_t to_offset, int64_t size);
bool descriptor_truncate(int descriptor, int64_t size);
// Returns once what was written is on the disk.
bool descriptor_sync(int descriptor);
// These two return false if the time passes or a signal comes first.
bool descriptor_await_input(int descriptor, double seconds);
bool descriptor_await_room(int descriptor, double seconds);
