#include "outside/io_formats.h"

#include "host/sources.h"
#include "host/watchdog.h"
#include "lua/args.h"

#include <errno.h>
#include <lauxlib.h>
#include <string.h>

enum { LONGEST_NUMERAL = 200 }; // as in Lua's manual

int io_push_result(lua_State *L, int64_t result, const char *path) {
  watchdog_check(L);
  errno = (int)-result;
  return luaL_fileresult(L, result >= 0, path);
}

int io_push_exit(lua_State *L, int64_t code) {
  watchdog_check(L);
  if (code == 0)
    lua_pushboolean(L, true);
  else
    lua_pushnil(L);
  lua_pushstring(L, code < 0 ? "signal" : "exit");
  lua_pushinteger(L, code < 0 ? -code : code);
  return 3;
}

// Each reader pushes one value, and returns 1 if it has found what it was after, 0 if not, or minus errno.

// `stop` is a byte to end with, or -1.
static int64_t read_text(lua_State *L, Stream *stream, size_t most, int stop, bool keeps_stop) {
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  const char *bytes, *found = NULL;
  int64_t count = 0;
  while (!found && luaL_bufflen(&text) < most && (count = stream_peek(stream, &bytes)) > 0) {
    size_t size = most - luaL_bufflen(&text);
    if (size > (size_t)count) size = (size_t)count;
    found = stop < 0 ? NULL : memchr(bytes, stop, size);
    if (found) size = (size_t)(found - bytes) + 1;
    stream_skip(stream, size);
    luaL_addlstring(&text, bytes, size - (found && !keeps_stop));
    watchdog_check(L);
  }
  luaL_pushresult(&text);
  return count < 0 ? count : found || lua_rawlen(L, -1) > 0;
}

static int64_t read_nothing(lua_State *L, Stream *stream) {
  const char *bytes;
  int64_t count = stream_peek(stream, &bytes);
  lua_pushliteral(L, "");
  return count > 0 ? 1 : count;
}

typedef struct {
  Stream *stream;
  int64_t failure;
  size_t length;
  bool is_too_long;
  char text[LONGEST_NUMERAL + 1];
} Numeral;

static bool take_one_of(Numeral *numeral, const char *allowed) {
  const char *bytes;
  int64_t count = stream_peek(numeral->stream, &bytes);
  if (count < 0) numeral->failure = count;
  if (count <= 0 || !bytes[0] || !strchr(allowed, bytes[0])) return false;
  numeral->is_too_long = numeral->length == LONGEST_NUMERAL;
  if (numeral->is_too_long) return false;
  numeral->text[numeral->length++] = bytes[0];
  stream_skip(numeral->stream, 1);
  return true;
}

static bool take_all_of(Numeral *numeral, const char *allowed) {
  size_t before = numeral->length;
  while (take_one_of(numeral, allowed)) continue;
  return numeral->length > before;
}

// It takes the longest run of bytes that could begin a numeral, and then asks Lua whether that is one.
static int64_t read_number(lua_State *L, Stream *stream) {
  static const char DECIMAL[] = "0123456789", HEXADECIMAL[] = "0123456789abcdefABCDEF";
  Numeral numeral = {.stream = stream};
  for (; take_one_of(&numeral, " \t\n\v\f\r"); numeral.length = 0) watchdog_check(L);
  take_one_of(&numeral, "+-");
  bool has_digits = take_one_of(&numeral, "0"), is_hexadecimal = has_digits && take_one_of(&numeral, "xX");
  const char *digits = is_hexadecimal ? HEXADECIMAL : DECIMAL;
  has_digits = take_all_of(&numeral, digits) || (has_digits && !is_hexadecimal);
  if (take_one_of(&numeral, ".")) has_digits |= take_all_of(&numeral, digits);
  if (has_digits && take_one_of(&numeral, is_hexadecimal ? "pP" : "eE")) {
    take_one_of(&numeral, "+-");
    take_all_of(&numeral, DECIMAL);
  }
  numeral.text[numeral.length] = '\0';
  if (!numeral.failure && !numeral.is_too_long && lua_stringtonumber(L, numeral.text)) return 1;
  lua_pushnil(L);
  return numeral.failure;
}

static int64_t read_format(lua_State *L, Stream *stream, int index) {
  if (lua_type(L, index) == LUA_TNUMBER) {
    size_t count = (size_t)luaL_checkinteger(L, index);
    return count ? read_text(L, stream, count, -1, false) : read_nothing(L, stream);
  }
  const char *format = luaL_checkstring(L, index);
  int64_t result;
  switch (format[format[0] == '*']) { // as Lua 5.2 wrote them
  case 'n': return read_number(L, stream);
  case 'l': return read_text(L, stream, SIZE_MAX, '\n', false);
  case 'L': return read_text(L, stream, SIZE_MAX, '\n', true);
  case 'a': return (result = read_text(L, stream, SIZE_MAX, -1, false)) < 0 ? result : 1;
  default: return luaL_argerror(L, index, "invalid format");
  }
}

int io_formats_read(lua_State *L, Stream *stream, int first) {
  int last = lua_gettop(L);
  luaL_checkstack(L, last + LUA_MINSTACK, "too many arguments");
  int64_t result = first > last ? read_text(L, stream, SIZE_MAX, '\n', false) : 1;
  for (int index = first; index <= last && result > 0; index++) result = read_format(L, stream, index);
  if (result < 0) return io_push_result(L, result, NULL);
  if (result == 0) {
    lua_pop(L, 1);
    lua_pushnil(L);
  }
  return lua_gettop(L) - last;
}

const char *arg_file_name(lua_State *L, int index) {
  luaL_checkstring(L, index);
  return arg_path(L, index);
}
