// A file handle of Lua's. Unlike a FILE it is plain data, with its position and what it has read ahead, so a
// checkpoint of Lua's heap is a checkpoint of it. Failures are minus errno.
#pragma once

#include "outside/world.h"

#include <lua.h>

typedef enum {
  STREAM_CLOSED,
  STREAM_OUTSIDE, // it has a target
  STREAM_SCRATCH, // io.tmpfile's, whose contents are in the heap too
  STREAM_OUTPUT,
  STREAM_ERROR,
} StreamKind;

typedef struct {
  StreamKind kind;
  Target target;
  bool is_standard, is_unbuffered, has_been_read;
  bool is_at_end;   // it has appended, so its position is the file's size
  bool follows_end; // it has only ever added to its file, so it goes on at the end, wherever that now is
  int frame;        // in which it was opened; -1 for a top level
  int failure;      // of a write that was put off, until the next call reports it
  int64_t position;
  char *bytes; // a scratch file's, or else those read ahead
  size_t next, size, capacity;
  char path[];
} Stream;

// Pushes a closed one.
Stream *stream_push(lua_State *L, const char *path, unsigned access);
// No output of Luster's may replace its file from now on. Any read does this.
void stream_note_reading(Stream *stream);
// Points to the bytes from the position on, reading more if there are none. Returns how many; 0 at the end.
int64_t stream_peek(Stream *stream, const char **bytes);
void stream_skip(Stream *stream, size_t count);
// `index` is the stream's, on the stack.
int64_t stream_write(lua_State *L, int index, const char *bytes, size_t size);
int64_t stream_flush(Stream *stream);
// `whence` is one of fseek's. Returns the new position.
int64_t stream_seek(Stream *stream, int whence, int64_t offset);
// A command gives its code as shell_has_ended does.
int64_t stream_close(Stream *stream);
void stream_abandon(Stream *stream);

// Small writes are gathered. This must come before anything else that could see a file, and before a frame
// ends.
void streams_flush(void);
