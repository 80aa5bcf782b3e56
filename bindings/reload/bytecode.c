#include "reload/bytecode.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"
#include "lua/dump.h"

#include <stdlib.h>

// Even stripped bytecode holds line numbers, and the slots of captured locals, which an edit elsewhere moves.
// Only the rest is hashed. Lua limits the nesting of functions to 200.
static uint64_t hash_function(DumpReader *reader, uint64_t hash,
                              bool outermost) { // NOLINT(misc-no-recursion)
  DumpFunction function = dump_begin_function(reader);
  hash = hash_bytes(hash, function.body.chars, function.body.length);
  if (!outermost)
    hash = hash_bytes(hash, function.captures, (size_t)function.outline.upvalues * sizeof(Capture));
  for (size_t i = 0; i < function.children; i++) hash = hash_function(reader, hash, false);
  dump_end_function(reader, &function);
  return hash;
}

uint64_t bytecode_fingerprint(lua_State *L, uint64_t seed) {
  lua_CFunction c_function = lua_tocfunction(L, -1);
  if (c_function) return hash_bytes(seed, &c_function, sizeof c_function);
  Text dump = {0};
  DumpReader reader = dump_open(L, &dump, true);
  uint64_t hash = hash_function(&reader, seed, true);
  free(dump.chars);
  const char *name;
  for (int n = 1; (name = lua_getupvalue(L, -1, n)); n++) {
    hash = hash_string(hash, name);
    lua_pop(L, 1);
  }
  return hash;
}

static Map private_upvalues;

static uint64_t upvalue_key(const char *source, const Outline *outline, int n) {
  return hash_bytes(hash_string((uint64_t)n, source), outline, sizeof *outline) | 1;
}

// `outer` says which upvalues of the enclosing function are private. The chunk has depth 0.
static void survey(DumpReader *reader, const char *source, int depth,
                   const bool *outer) { // NOLINT(misc-no-recursion)
  DumpFunction function = dump_begin_function(reader);
  bool is_private[UINT8_MAX + 1] = {0};
  for (int i = 0; depth > 1 && i < function.outline.upvalues; i++) {
    is_private[i] = function.captures[i].is_local || outer[function.captures[i].index];
    if (is_private[i]) *map_slot(&private_upvalues, upvalue_key(source, &function.outline, i + 1)) = 1;
  }
  for (size_t i = 0; i < function.children; i++) survey(reader, source, depth + 1, is_private);
  dump_end_function(reader, &function);
}

static lua_Debug describe(lua_State *L) {
  lua_Debug info;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">Su", &info);
  return info;
}

void bytecode_survey(lua_State *L) {
  Text dump = {0};
  DumpReader reader = dump_open(L, &dump, true);
  survey(&reader, describe(L).source, 0, NULL);
  free(dump.chars);
}

bool bytecode_is_private(lua_State *L, int n) {
  lua_Debug info = describe(L);
  Outline outline = {info.linedefined, info.lastlinedefined, info.nparams, info.nups};
  return info.source[0] == '@' && map_get(&private_upvalues, upvalue_key(info.source, &outline, n)) > 0;
}

void bytecode_forget_surveys(void) { map_free(&private_upvalues); }
