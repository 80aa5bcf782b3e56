#include "outside/io_library.h"

#include "base/hash.h"
#include "host/sources.h"
#include "lua/args.h"
#include "outside/io_formats.h"

#include <lauxlib.h>
#include <stdio.h>

// The registry has a table under each, and the standard stream in it is where a top level starts.
static const char INPUT_KEY, OUTPUT_KEY;
enum { DEFAULT_NOW = 1, DEFAULT_STANDARD, DEFAULT_RUNNING, DEFAULT_FINGERPRINT };
enum { LINES_FILE = 1, LINES_CLOSES, LINES_COUNT, MOST_FORMATS = 250 }; // an iterator's upvalues

static Stream *arg_handle(lua_State *L) { return luaL_checkudata(L, 1, LUA_FILEHANDLE); }

static Stream *arg_stream(lua_State *L) {
  Stream *stream = arg_handle(L);
  if (stream->kind == STREAM_CLOSED) luaL_error(L, "attempt to use a closed file");
  return stream;
}

static void push_default_part(lua_State *L, const char *key, int part) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, key);
  lua_rawgeti(L, -1, part);
  lua_remove(L, -2);
}

static void pop_default_part(lua_State *L, const char *key, int part) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, key);
  lua_insert(L, -2);
  lua_rawseti(L, -2, part);
  lua_pop(L, 1);
}

static Stream *push_default(lua_State *L, const char *key) {
  push_default_part(L, key, DEFAULT_NOW);
  Stream *stream = lua_touserdata(L, -1);
  if (stream->kind == STREAM_CLOSED)
    luaL_error(L, "default %s file is closed", key == &INPUT_KEY ? "input" : "output");
  return stream;
}

// Handles that the sketch has dropped give their channels back when they are collected.
static Stream *push_unopened(lua_State *L, const char *path, unsigned access) {
  streams_flush();
  if (!channels_have_room()) lua_gc(L, LUA_GCCOLLECT);
  return stream_push(L, path, access);
}

static int64_t push_file(lua_State *L, const char *path, unsigned access) {
  Stream *stream = push_unopened(L, path, access);
  int64_t result = world_open(path, access, &stream->target);
  if (result >= 0) stream->kind = STREAM_OUTSIDE;
  stream->is_at_end = (access & (ACCESS_APPEND | ACCESS_READ)) == ACCESS_APPEND;
  return result;
}

static void push_file_or_raise(lua_State *L, unsigned access) {
  const char *path = arg_path(L, 1);
  int64_t result = push_file(L, path, access);
  if (result >= 0) return;
  io_push_result(L, result, path);
  luaL_error(L, "%s", lua_tostring(L, -2));
}

static unsigned arg_mode(lua_State *L) {
  const char *mode = luaL_optstring(L, 2, "r");
  unsigned access = mode[0] == 'r'   ? ACCESS_READ
                    : mode[0] == 'w' ? ACCESS_WRITE | ACCESS_CREATE | ACCESS_EMPTY
                    : mode[0] == 'a' ? ACCESS_WRITE | ACCESS_CREATE | ACCESS_APPEND
                                     : 0;
  luaL_argcheck(L, access, 2, "invalid mode");
  if (*++mode == '+') {
    access |= ACCESS_READ | ACCESS_WRITE;
    mode++;
  }
  luaL_argcheck(L, mode[strspn(mode, "b")] == '\0', 2, "invalid mode");
  return access;
}

static int l_open(lua_State *L) {
  const char *path = arg_file_name(L, 1);
  int64_t result = push_file(L, path, arg_mode(L));
  return result < 0 ? io_push_result(L, result, path) : 1;
}

static int l_popen(lua_State *L) {
  const char *command = luaL_checkstring(L, 1), *mode = luaL_optstring(L, 2, "r");
  luaL_argcheck(L, (mode[0] == 'r' || mode[0] == 'w') && !mode[1], 2, "invalid mode");
  Stream *stream = push_unopened(L, command, mode[0] == 'r' ? ACCESS_READ : ACCESS_WRITE);
  int64_t result = world_start(command, mode[0] == 'r' ? SHELL_TO_READ : SHELL_TO_WRITE, &stream->target);
  if (result < 0) return io_push_result(L, result, command);
  stream->kind = STREAM_OUTSIDE;
  return 1;
}

static int l_tmpfile(lua_State *L) {
  stream_push(L, "", ACCESS_READ | ACCESS_WRITE)->kind = STREAM_SCRATCH;
  return 1;
}

static int l_type(lua_State *L) {
  luaL_checkany(L, 1);
  const Stream *stream = luaL_testudata(L, 1, LUA_FILEHANDLE);
  lua_pushstring(L, !stream ? NULL : stream->kind == STREAM_CLOSED ? "closed file" : "file");
  return 1;
}

static int choose_default(lua_State *L, const char *key, unsigned access) {
  if (!lua_isnoneornil(L, 1)) {
    lua_settop(L, 1);
    if (lua_tostring(L, 1))
      push_file_or_raise(L, access);
    else
      arg_stream(L);
    pop_default_part(L, key, DEFAULT_NOW);
  }
  push_default_part(L, key, DEFAULT_NOW);
  return 1;
}

// Naming a file as the input counts as reading it.
static int l_input(lua_State *L) {
  bool is_named = lua_isstring(L, 1);
  choose_default(L, &INPUT_KEY, ACCESS_READ);
  if (is_named) stream_note_reading(lua_touserdata(L, -1));
  return 1;
}

static int l_output(lua_State *L) {
  return choose_default(L, &OUTPUT_KEY, ACCESS_WRITE | ACCESS_CREATE | ACCESS_EMPTY);
}

static int l_file_close(lua_State *L) {
  Stream *stream = arg_stream(L);
  if (stream->is_standard) {
    lua_pushnil(L);
    lua_pushliteral(L, "cannot close standard file");
    return 2;
  }
  int64_t result = stream_close(stream);
  return stream->target.kind == TARGET_COMMAND ? io_push_exit(L, result) : io_push_result(L, result, NULL);
}

static int l_close(lua_State *L) {
  if (lua_isnone(L, 1)) push_default_part(L, &OUTPUT_KEY, DEFAULT_NOW);
  return l_file_close(L);
}

static int l_leave_scope(lua_State *L) {
  Stream *stream = arg_handle(L);
  if (stream->kind != STREAM_CLOSED && !stream->is_standard) stream_close(stream);
  return 0;
}

static int l_collect(lua_State *L) {
  Stream *stream = arg_handle(L);
  if (!stream->is_standard) stream_abandon(stream);
  return 0;
}

static int l_tostring(lua_State *L) {
  const Stream *stream = arg_handle(L);
  lua_pushfstring(L, stream->kind == STREAM_CLOSED ? "file (closed)" : "file (%p)", stream);
  return 1;
}

static int l_file_read(lua_State *L) { return io_formats_read(L, arg_stream(L), 2); }

// The stream leaves the stack so that errors number the arguments rightly. The registry keeps it alive.
static int l_read(lua_State *L) {
  Stream *stream = push_default(L, &INPUT_KEY);
  lua_pop(L, 1);
  return io_formats_read(L, stream, 1);
}

static int next_line(lua_State *L) {
  Stream *stream = lua_touserdata(L, lua_upvalueindex(LINES_FILE));
  if (stream->kind == STREAM_CLOSED) return luaL_error(L, "file is already closed");
  int count = (int)lua_tointeger(L, lua_upvalueindex(LINES_COUNT));
  lua_settop(L, 1);
  luaL_checkstack(L, count, "too many arguments");
  for (int i = 1; i <= count; i++) lua_pushvalue(L, lua_upvalueindex(LINES_COUNT + i));
  int results = io_formats_read(L, stream, 2);
  if (lua_toboolean(L, -results)) return results;
  if (results > 1) return luaL_error(L, "%s", lua_tostring(L, 1 - results));
  if (lua_toboolean(L, lua_upvalueindex(LINES_CLOSES))) stream_close(stream);
  return 0;
}

// The stack has the file and then the formats. An iterator takes the place of the formats.
static void push_iterator(lua_State *L, bool closes) {
  int count = lua_gettop(L) - 1;
  luaL_argcheck(L, count <= MOST_FORMATS, MOST_FORMATS + 2, "too many arguments");
  lua_pushvalue(L, 1);
  lua_pushboolean(L, closes);
  lua_pushinteger(L, count);
  lua_rotate(L, 2, LINES_COUNT);
  lua_pushcclosure(L, next_line, LINES_COUNT + count);
}

static int l_file_lines(lua_State *L) {
  arg_stream(L);
  push_iterator(L, false);
  return 1;
}

static int l_lines(lua_State *L) {
  if (lua_isnone(L, 1)) lua_pushnil(L);
  if (lua_isnil(L, 1)) {
    push_default_part(L, &INPUT_KEY, DEFAULT_NOW);
    lua_replace(L, 1);
    return l_file_lines(L);
  }
  luaL_checkstring(L, 1);
  push_file_or_raise(L, ACCESS_READ);
  lua_replace(L, 1);
  stream_note_reading(lua_touserdata(L, 1));
  push_iterator(L, true);
  lua_pushnil(L);
  lua_pushnil(L);
  lua_pushvalue(L, 1); // for the loop to close
  return 4;
}

// The stream is on top of the stack, after the values. A float is written with no ".0", as by Lua's own.
static int write_values(lua_State *L, int first) {
  int top = lua_gettop(L);
  int64_t result = 0;
  for (int index = first; index < top && result >= 0; index++) {
    char number[64];
    const char *bytes = number;
    size_t size;
    if (lua_isinteger(L, index))
      size = (size_t)snprintf(number, sizeof number, LUA_INTEGER_FMT, lua_tointeger(L, index));
    else if (lua_type(L, index) == LUA_TNUMBER)
      size = (size_t)snprintf(number, sizeof number, LUA_NUMBER_FMT, lua_tonumber(L, index));
    else
      bytes = luaL_checklstring(L, index, &size);
    result = stream_write(L, top, bytes, size);
  }
  return result < 0 ? io_push_result(L, result, NULL) : 1;
}

static int l_file_write(lua_State *L) {
  arg_stream(L);
  lua_pushvalue(L, 1);
  return write_values(L, 2);
}

static int l_write(lua_State *L) {
  push_default(L, &OUTPUT_KEY);
  return write_values(L, 1);
}

static int l_file_flush(lua_State *L) { return io_push_result(L, stream_flush(arg_stream(L)), NULL); }

static int l_flush(lua_State *L) {
  return io_push_result(L, stream_flush(push_default(L, &OUTPUT_KEY)), NULL);
}

static int l_seek(lua_State *L) {
  static const char *const NAMES[] = {"set", "cur", "end", NULL};
  static const int WHENCES[] = {SEEK_SET, SEEK_CUR, SEEK_END};
  Stream *stream = arg_stream(L);
  int whence = WHENCES[luaL_checkoption(L, 2, "cur", NAMES)];
  int64_t position = stream_seek(stream, whence, luaL_optinteger(L, 3, 0));
  if (position < 0) return io_push_result(L, position, NULL);
  lua_pushinteger(L, position);
  return 1;
}

static int l_setvbuf(lua_State *L) {
  static const char *const NAMES[] = {"full", "line", "no", NULL};
  Stream *stream = arg_stream(L);
  stream->is_unbuffered = luaL_checkoption(L, 2, NULL, NAMES) > 0;
  luaL_optinteger(L, 3, 0);
  return io_push_result(L, stream_flush(stream), NULL);
}

static uint64_t fingerprint(const Stream *stream) {
  bool is_file = stream->target.kind == TARGET_FILE;
  // A writer's position is left out, since a save keeps what it has logged, whatever the heading.
  uint64_t facts[] = {stream->kind, stream->target.access,
                      is_file ? stream->target.version : stream->target.number,
                      stream->follows_end && stream->kind == STREAM_OUTSIDE ? 0 : (uint64_t)stream->position};
  uint64_t hash = hash_string(hash_bytes(0, facts, sizeof facts), stream->path);
  return stream->kind == STREAM_SCRATCH ? hash_bytes(hash, stream->bytes, stream->size) : hash;
}

bool io_fingerprint(lua_State *L, int index, uint64_t *hash) {
  index = lua_absindex(L, index);
  const Stream *stream = luaL_testudata(L, index, LUA_FILEHANDLE);
  if (stream) *hash = fingerprint(stream);
  if (lua_tocfunction(L, index) != next_line) return stream;
  for (int i = LINES_FILE; lua_getupvalue(L, index, i); i++, lua_pop(L, 1)) {
    if (i == LINES_FILE) *hash = fingerprint(lua_touserdata(L, -1));
    if (lua_isstring(L, -1)) *hash = hash_string(*hash, lua_tostring(L, -1));
  }
  return true;
}

void io_begin_top_level(lua_State *L) {
  for (const char *key = &INPUT_KEY; key; key = key == &INPUT_KEY ? &OUTPUT_KEY : NULL) {
    push_default_part(L, key, DEFAULT_NOW);
    pop_default_part(L, key, DEFAULT_RUNNING);
    push_default_part(L, key, DEFAULT_STANDARD);
    pop_default_part(L, key, DEFAULT_NOW);
  }
}

static void merge_default(lua_State *L, const char *key) {
  push_default_part(L, key, DEFAULT_NOW);
  lua_pushinteger(L, (lua_Integer)fingerprint(lua_touserdata(L, -1)));
  push_default_part(L, key, DEFAULT_FINGERPRINT);
  bool is_unchanged = lua_rawequal(L, -1, -2);
  lua_pop(L, 1);
  pop_default_part(L, key, DEFAULT_FINGERPRINT);
  if (is_unchanged) {
    push_default_part(L, key, DEFAULT_RUNNING);
    lua_replace(L, -2);
  }
  pop_default_part(L, key, DEFAULT_NOW);
  lua_pushnil(L);
  pop_default_part(L, key, DEFAULT_RUNNING);
}

void io_end_top_level(lua_State *L) {
  merge_default(L, &INPUT_KEY);
  merge_default(L, &OUTPUT_KEY);
}

// The library is on top of the stack.
static void add_standard(lua_State *L, const char *name, StreamKind kind, const char *key) {
  Stream *stream = stream_push(L, "", kind == STREAM_OUTSIDE ? ACCESS_READ : ACCESS_WRITE);
  stream->kind = kind;
  stream->is_standard = true;
  stream->target =
      (Target){.kind = TARGET_CHANNEL, .access = stream->target.access, .number = CHANNEL_STANDARD_INPUT};
  if (key) {
    lua_newtable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
    for (int part = DEFAULT_NOW; part <= DEFAULT_STANDARD; part++) {
      lua_pushvalue(L, -1);
      pop_default_part(L, key, part);
    }
  }
  lua_setfield(L, -2, name);
}

// Lua's own three handles keep the old metatable, whose finalizer would refuse them from now on.
static void replace_metatable(lua_State *L) {
  static const luaL_Reg METAMETHODS[] = {
      {"__gc", l_collect}, {"__close", l_leave_scope}, {"__tostring", l_tostring}, {0}};
  static const luaL_Reg METHODS[] = {
      {"close", l_file_close}, {"flush", l_file_flush}, {"lines", l_file_lines}, {"read", l_file_read},
      {"seek", l_seek},        {"setvbuf", l_setvbuf},  {"write", l_file_write}, {0}};
  luaL_getmetatable(L, LUA_FILEHANDLE);
  lua_pushnil(L);
  lua_setfield(L, -2, "__gc");
  lua_pushnil(L);
  lua_setfield(L, LUA_REGISTRYINDEX, LUA_FILEHANDLE);
  luaL_newmetatable(L, LUA_FILEHANDLE);
  luaL_setfuncs(L, METAMETHODS, 0);
  luaL_newlib(L, METHODS);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 2);
}

void io_library_open(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"close", l_close},     {"flush", l_flush}, {"input", l_input},
                                       {"lines", l_lines},     {"open", l_open},   {"output", l_output},
                                       {"popen", l_popen},     {"read", l_read},   {"type", l_type},
                                       {"tmpfile", l_tmpfile}, {"write", l_write}, {0}};
  replace_metatable(L);
  lua_getglobal(L, "io");
  luaL_setfuncs(L, FUNCTIONS, 0);
  add_standard(L, "stdin", STREAM_OUTSIDE, &INPUT_KEY);
  add_standard(L, "stdout", STREAM_OUTPUT, &OUTPUT_KEY);
  add_standard(L, "stderr", STREAM_ERROR, NULL);
  lua_pop(L, 1);
}
