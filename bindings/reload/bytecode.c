#include "bytecode.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"

#include <stdlib.h>

_Static_assert(LUA_VERSION_NUM == 504, "this reads Lua 5.4's bytecode");

// Even stripped bytecode holds line numbers, and the slots of captured locals, which an edit elsewhere moves.
// So it is walked as ldump.c writes it, and only the rest is hashed.
typedef struct {
  const unsigned char *next;
  uint64_t hash;
} Reader;

// A local of the enclosing function, or else one of its upvalues.
typedef struct {
  unsigned char is_local, index, kind;
} Capture;

enum { HEADER_BYTES = 16 + sizeof(lua_Integer) + sizeof(lua_Number), INSTRUCTION_BYTES = 4 };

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

// Enough to tell a function from the others of its file.
typedef struct {
  int first_line, last_line, parameters, upvalues;
} Outline;

typedef struct {
  Outline outline;
  const Capture *captures;
  size_t children; // they come next, and then end_function
} Function;

static Function begin_function(Reader *reader) {
  Function function;
  read_size(reader); // no source
  function.outline.first_line = (int)read_size(reader);
  function.outline.last_line = (int)read_size(reader);
  function.outline.parameters = *reader->next;
  take(reader, 3); // parameters, varargs, stack size
  take(reader, read_size(reader) * INSTRUCTION_BYTES);
  for (size_t count = read_size(reader); count > 0; count--) take_constant(reader);
  function.outline.upvalues = (int)read_size(reader);
  function.captures = (const Capture *)reader->next;
  reader->next += (size_t)function.outline.upvalues * sizeof(Capture);
  function.children = read_size(reader);
  return function;
}

static void end_function(Reader *reader) {
  for (int i = 0; i < 4; i++) read_size(reader); // empty lists of debugging information
}

static int collect(lua_State *L, const void *bytes, size_t size, void *dump) {
  (void)L;
  text_append(dump, bytes, size);
  return 0;
}

// The caller frees the dump's characters.
static Reader read_dump(lua_State *L, Text *dump, uint64_t seed) {
  lua_dump(L, collect, dump, true);
  return (Reader){(const unsigned char *)dump->chars + HEADER_BYTES, seed};
}

// Lua limits the nesting of functions to 200.
static void take_function(Reader *reader, bool outermost) { // NOLINT(misc-no-recursion)
  Function function = begin_function(reader);
  if (!outermost)
    reader->hash =
        hash_bytes(reader->hash, function.captures, (size_t)function.outline.upvalues * sizeof(Capture));
  for (size_t i = 0; i < function.children; i++) take_function(reader, false);
  end_function(reader);
}

uint64_t bytecode_fingerprint(lua_State *L, uint64_t seed) {
  lua_CFunction c_function = lua_tocfunction(L, -1);
  if (c_function) return hash_bytes(seed, &c_function, sizeof c_function);
  Text dump = {0};
  Reader reader = read_dump(L, &dump, seed);
  take_function(&reader, true);
  free(dump.chars);
  const char *name;
  for (int n = 1; (name = lua_getupvalue(L, -1, n)); n++) {
    reader.hash = hash_string(reader.hash, name);
    lua_pop(L, 1);
  }
  return reader.hash;
}

static Map private_upvalues;

static uint64_t upvalue_key(const char *source, const Outline *outline, int n) {
  return hash_bytes(hash_string((uint64_t)n, source), outline, sizeof *outline) | 1;
}

// `outer` says which upvalues of the enclosing function are private. The chunk has depth 0.
static void survey(Reader *reader, const char *source, int depth,
                   const bool *outer) { // NOLINT(misc-no-recursion)
  Function function = begin_function(reader);
  bool is_private[UINT8_MAX + 1] = {0};
  for (int i = 0; depth > 1 && i < function.outline.upvalues; i++) {
    is_private[i] = function.captures[i].is_local || outer[function.captures[i].index];
    if (is_private[i]) *map_slot(&private_upvalues, upvalue_key(source, &function.outline, i + 1)) = 1;
  }
  for (size_t i = 0; i < function.children; i++) survey(reader, source, depth + 1, is_private);
  end_function(reader);
}

static lua_Debug describe(lua_State *L) {
  lua_Debug info;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">Su", &info);
  return info;
}

void bytecode_survey(lua_State *L) {
  Text dump = {0};
  Reader reader = read_dump(L, &dump, 0);
  survey(&reader, describe(L).source, 0, NULL);
  free(dump.chars);
}

bool bytecode_is_private(lua_State *L, int n) {
  lua_Debug info = describe(L);
  Outline outline = {info.linedefined, info.lastlinedefined, info.nparams, info.nups};
  return info.source[0] == '@' && map_get(&private_upvalues, upvalue_key(info.source, &outline, n)) > 0;
}

void bytecode_forget_surveys(void) { map_free(&private_upvalues); }
