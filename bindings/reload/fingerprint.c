#include "fingerprint.h"

#include "base/hash.h"
#include "base/text.h"

#include <stdlib.h>

_Static_assert(LUA_VERSION_NUM == 504, "this reads Lua 5.4's bytecode");

// Even stripped bytecode holds line numbers, and the slots of captured locals, which an edit elsewhere moves.
// So it is walked as ldump.c writes it, and only the rest is hashed.
typedef struct {
  const unsigned char *next;
  uint64_t hash;
} Reader;

enum {
  HEADER_BYTES = 16 + sizeof(lua_Integer) + sizeof(lua_Number),
  UPVALUE_BYTES = 3,
  INSTRUCTION_BYTES = 4
};

static size_t read_size(Reader *reader) {
  size_t size = 0;
  do size = size << 7 | (*reader->next & 0x7F);
  while (!(*reader->next++ & 0x80));
  return size;
}

static void take(Reader *reader, size_t size) {
  reader->hash = hash_bytes(reader->hash, reader->next, size);
  reader->next += size;
}

static void take_constant(Reader *reader) {
  int type = *reader->next & 0x0F;
  take(reader, 1);
  if (type == LUA_TNUMBER) take(reader, sizeof(lua_Number));
  if (type == LUA_TSTRING) take(reader, read_size(reader) - 1);
}

// Lua limits the nesting of functions to 200.
static void take_function(Reader *reader, bool outermost) { // NOLINT(misc-no-recursion)
  for (int i = 0; i < 3; i++) read_size(reader);            // no source; the first and last lines
  take(reader, 3);                                          // parameters, varargs, stack size
  take(reader, read_size(reader) * INSTRUCTION_BYTES);
  for (size_t count = read_size(reader); count > 0; count--) take_constant(reader);
  size_t upvalue_bytes = read_size(reader) * UPVALUE_BYTES;
  if (outermost)
    reader->next += upvalue_bytes;
  else
    take(reader, upvalue_bytes);
  for (size_t count = read_size(reader); count > 0; count--) take_function(reader, false);
  for (int i = 0; i < 4; i++) read_size(reader); // empty lists of debugging information
}

static int collect(lua_State *L, const void *bytes, size_t size, void *dump) {
  (void)L;
  text_append(dump, bytes, size);
  return 0;
}

uint64_t fingerprint(lua_State *L, uint64_t seed) {
  lua_CFunction c_function = lua_tocfunction(L, -1);
  if (c_function) return hash_bytes(seed, &c_function, sizeof c_function);
  Text dump = {0};
  lua_dump(L, collect, &dump, true);
  Reader reader = {(const unsigned char *)dump.chars + HEADER_BYTES, seed};
  take_function(&reader, true);
  free(dump.chars);
  const char *name;
  for (int n = 1; (name = lua_getupvalue(L, -1, n)); n++) {
    reader.hash = hash_string(reader.hash, name);
    lua_pop(L, 1);
  }
  return reader.hash;
}
