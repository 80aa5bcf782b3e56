#include "host/upvalues.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/root.h"
#include "lua/internals.h"

static struct {
  ARRAY(uint64_t) keys; // of those inside functions
  Map has_key;
} upvalues;
ROOT_STATE(upvalues, LIFETIME_RUN, upvalues_forget)

static void add(uint64_t key) {
  int *known = map_slot(&upvalues.has_key, key);
  if (*known < 0) ARRAY_PUSH(upvalues.keys, key);
  *known = 1;
}

// A copy ends with 0, which is no key.
static void *copy(void) {
  uint64_t *keys = memory_new(upvalues.keys.count + 1, sizeof *keys);
  for (size_t i = 0; i < upvalues.keys.count; i++) keys[i] = upvalues.keys.items[i];
  return keys;
}

static void restore(const void *keys) {
  upvalues_forget();
  for (const uint64_t *key = keys; *key; key++) add(*key);
}

static const Rewinder UPVALUES = {.copy = copy, .restore = restore};
ROOT_REWOUND_BY(UPVALUES)

static uint64_t upvalue_key(const char *source, const FunctionShape *shape, int n) {
  return hash_bytes(hash_string((uint64_t)n, source), shape, sizeof *shape) | 1;
}

static void note_upvalue(const FunctionShape *function, int upvalue, void *source) {
  add(upvalue_key(source, function, upvalue));
}

static lua_Debug describe(lua_State *L) {
  lua_Debug info;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">Su", &info);
  return info;
}

void upvalues_survey(lua_State *L) {
  internals_visit_private_upvalues(L, note_upvalue, (void *)describe(L).source);
}

bool upvalues_is_private(lua_State *L, int n) {
  lua_Debug info = describe(L);
  FunctionShape shape = {info.linedefined, info.lastlinedefined, info.nparams, info.nups};
  return info.source[0] == '@' && map_get(&upvalues.has_key, upvalue_key(info.source, &shape, n)) > 0;
}

void upvalues_forget(void) {
  ARRAY_FREE(upvalues.keys);
  map_free(&upvalues.has_key);
}
