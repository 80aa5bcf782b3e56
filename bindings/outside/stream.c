#include "outside/stream.h"

#include "base/root.h"
#include "base/text.h"
#include "os/originals.h"
#include "outside/effects.h"
#include "outside/logs.h"
#include "render/frame.h"

#include <errno.h>
#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { READ_AHEAD = 4096, MOST_GATHERED = 1 << 16, MOST_GATHERING = 8 };

typedef struct {
  Stream *stream; // its finalizer flushes it
  int64_t position;
  int earliest_takeover;
  Text text;
} Gathered;

static struct {
  Gathered writes[MOST_GATHERING];
  size_t count;
} gathering;

static void release(void) {
  for (size_t i = 0; i < MOST_GATHERING; i++) free(gathering.writes[i].text.chars);
}
ROOT_STATE(gathering, LIFETIME_RUN, release)

Stream *stream_push(lua_State *L, const char *path, unsigned access) {
  size_t path_size = strlen(path) + 1, capacity = access & ACCESS_READ ? READ_AHEAD : 0;
  Stream *stream = lua_newuserdatauv(L, sizeof *stream + path_size + capacity, 1);
  *stream = (Stream){.target.access = access,
                     .follows_end = access & (ACCESS_APPEND | ACCESS_EMPTY),
                     .frame = frame_is_top_level() ? -1 : frame_now()->number,
                     .bytes = stream->path + path_size,
                     .capacity = capacity};
  memcpy(stream->path, path, path_size);
  luaL_setmetatable(L, LUA_FILEHANDLE);
  return stream;
}

void streams_flush(void) {
  for (size_t i = 0; i < gathering.count; i++) {
    Gathered *write = &gathering.writes[i];
    Stream *stream = write->stream;
    int64_t result = world_write(&stream->target, stream->path, write->position, write->text.chars,
                                 write->text.length, write->earliest_takeover);
    if (result < 0) stream->failure = (int)result;
    write->text.length = 0;
  }
  gathering.count = 0;
}

static int64_t take_failure(Stream *stream) {
  int failure = stream->failure;
  stream->failure = 0;
  return failure;
}

static bool is_file(const Stream *stream) {
  return stream->kind == STREAM_OUTSIDE && stream->target.kind == TARGET_FILE;
}

// Opening a file is not yet reading it, since that is also how a script asks whether the file exists.
void stream_note_reading(Stream *stream) {
  if (is_file(stream) && !stream->has_been_read && !(stream->target.access & ACCESS_EMPTY))
    originals_add(stream->path);
  stream->has_been_read = true;
}

static int64_t read_ahead(Stream *stream) {
  streams_flush();
  stream_note_reading(stream);
  if (stream->is_at_end && is_file(stream)) stream_seek(stream, SEEK_END, 0);
  int64_t count =
      world_read(&stream->target, stream->path, stream->position, stream->bytes, stream->capacity);
  stream->next = 0;
  stream->size = count > 0 ? (size_t)count : 0;
  return count;
}

int64_t stream_peek(Stream *stream, const char **bytes) {
  if (!(stream->target.access & ACCESS_READ)) return -EBADF;
  if (stream->kind == STREAM_SCRATCH) {
    stream->next = (size_t)stream->position < stream->size ? (size_t)stream->position : stream->size;
  } else if (stream->next == stream->size) {
    int64_t count = read_ahead(stream);
    if (count < 0) return count;
  }
  *bytes = stream->bytes + stream->next;
  return (int64_t)(stream->size - stream->next);
}

void stream_skip(Stream *stream, size_t count) {
  stream->next += count;
  stream->position += (int64_t)count;
}

static void write_scratch(lua_State *L, int index, Stream *stream, const char *bytes, size_t size) {
  size_t start = (size_t)stream->position, end = start + size;
  if (end > stream->capacity) {
    size_t capacity = end > 2 * stream->capacity ? end : 2 * stream->capacity;
    stream->bytes = memcpy(lua_newuserdatauv(L, capacity, 0), stream->bytes, stream->size);
    stream->capacity = capacity;
    lua_setiuservalue(L, index, 1);
  }
  if (start > stream->size) memset(stream->bytes + stream->size, 0, start - stream->size);
  memcpy(stream->bytes + start, bytes, size);
  if (end > stream->size) stream->size = end;
}

// A log is rewound, but not a file that one frame writes whole, nor one that others may be appending to.
static int earliest_takeover(const Stream *stream) {
  bool is_log =
      stream->target.access & ACCESS_EMPTY && effects_are_new_step() && stream->frame < frame_now()->number;
  return is_log ? stream->frame + 1 : NEVER_CUT;
}

static Gathered *gathered_for(Stream *stream) {
  for (size_t i = 0; i < gathering.count; i++)
    if (gathering.writes[i].stream == stream) return &gathering.writes[i];
  if (gathering.count == MOST_GATHERING) streams_flush();
  Gathered *write = &gathering.writes[gathering.count++];
  *write = (Gathered){stream, stream->follows_end ? AT_END : stream->position, earliest_takeover(stream),
                      write->text};
  return write;
}

static int64_t write_outside(Stream *stream, const char *bytes, size_t size) {
  if (is_file(stream)) stream->next = stream->size = 0;
  if (effects_withhold()) return 0;
  int64_t opened = world_finish_opening(&stream->target, stream->path);
  if (opened < 0) return opened;
  if (size > MOST_GATHERED) {
    streams_flush();
    return world_write(&stream->target, stream->path, stream->follows_end ? AT_END : stream->position, bytes,
                       size, earliest_takeover(stream));
  }
  Gathered *write = gathered_for(stream);
  text_append(&write->text, bytes, size);
  if (write->text.length > MOST_GATHERED || stream->is_unbuffered || !effects_are_in_frame()) streams_flush();
  return take_failure(stream);
}

static FILE *standard_file(const Stream *stream) {
  return stream->kind == STREAM_OUTPUT ? stdout : stream->kind == STREAM_ERROR ? stderr : NULL;
}

int64_t stream_write(lua_State *L, int index, const char *bytes, size_t size) {
  Stream *stream = lua_touserdata(L, index);
  if (!(stream->target.access & ACCESS_WRITE)) return -EBADF;
  FILE *file = standard_file(stream);
  if (file)
    return effects_result(effects_are_silent() || (fwrite(bytes, 1, size, file) == size &&
                                                   (!stream->is_unbuffered || fflush(file) == 0)));
  if (size == 0) return 0;
  if (size > (uint64_t)(INT64_MAX - stream->position)) return -EFBIG;
  int64_t result = 0;
  if (stream->kind == STREAM_SCRATCH)
    write_scratch(L, index, stream, bytes, size);
  else
    result = write_outside(stream, bytes, size);
  if (stream->kind == STREAM_SCRATCH || is_file(stream)) stream->position += (int64_t)size;
  if (stream->target.access & ACCESS_APPEND) stream->is_at_end = true;
  return result;
}

int64_t stream_flush(Stream *stream) {
  if (standard_file(stream)) return effects_result(fflush(standard_file(stream)) == 0);
  streams_flush();
  return take_failure(stream);
}

int64_t stream_seek(Stream *stream, int whence, int64_t offset) {
  if (stream->kind != STREAM_SCRATCH && !is_file(stream)) return -ESPIPE;
  int64_t origin = stream_flush(stream);
  if (origin < 0) return origin;
  if (whence == SEEK_CUR && stream->is_at_end) whence = SEEK_END;
  if (whence == SEEK_CUR) origin = stream->position;
  if (whence == SEEK_END)
    origin = is_file(stream) ? world_size(&stream->target, stream->path) : (int64_t)stream->size;
  if (origin < 0) return origin;
  if (offset < -origin || offset > INT64_MAX - origin) return -EINVAL;
  if (is_file(stream)) stream->next = stream->size = 0;
  if (!(stream->target.access & ACCESS_APPEND) && (whence != SEEK_CUR || offset != 0))
    stream->follows_end = whence == SEEK_END && offset == 0;
  stream->is_at_end = false;
  return stream->position = origin + offset;
}

int64_t stream_close(Stream *stream) {
  int64_t flushed = stream_flush(stream);
  int64_t closed = stream->kind == STREAM_OUTSIDE ? world_close(&stream->target, stream->path) : 0;
  stream->kind = STREAM_CLOSED;
  return flushed < 0 && stream->target.kind != TARGET_COMMAND ? flushed : closed;
}

void stream_abandon(Stream *stream) {
  if (stream->target.access & ACCESS_WRITE) streams_flush();
  if (stream->kind == STREAM_OUTSIDE) world_abandon(&stream->target, stream->path);
  stream->kind = STREAM_CLOSED;
}
