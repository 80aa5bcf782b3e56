// Open files, pipes and sockets, by number. A call that fails leaves the cause in errno. None allocates, and
// no child inherits what is opened here.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { DESCRIPTOR_INPUT, DESCRIPTOR_OUTPUT, DESCRIPTOR_ERROR };

typedef enum {
  OPEN_TO_READ,    // it does not wait for a named pipe's writer
  OPEN_TO_REPLACE, // it makes the file, or empties it
  OPEN_NEW,        // it fails with EEXIST if the name is taken
} OpenMode;

// Returns -1 on failure.
int descriptor_open(const char *path, OpenMode mode);
bool descriptor_close(int descriptor);
// These two return how many bytes they moved, or -1. A read returns 0 at the end.
ptrdiff_t descriptor_read(int descriptor, void *bytes, size_t size);
ptrdiff_t descriptor_write(int descriptor, const void *bytes, size_t size);
bool descriptor_write_all(int descriptor, const void *bytes, size_t size);
// Returns once what was written is on the disk.
bool descriptor_sync(int descriptor);
// These two return false if the time passes or a signal comes first.
bool descriptor_await_input(int descriptor, double seconds);
bool descriptor_await_room(int descriptor, double seconds);
