#include "lua/internals_calls.h"

#include "lua/internals.h"

enum { SLOT_LUA_FUNCTION = LUA_TFUNCTION | 1 << 6 };

// The first members of CallInfo in lstate.h.
typedef struct Call {
  const Slot *function, *top;
  const struct Call *caller, *callee;
  const void *instruction;
} Call;

static const void *address_of(const Call *call) {
  return call->function->tag == SLOT_LUA_FUNCTION ? call->instruction : NULL;
}

const void *internals_call_address(const lua_Debug *level) { return address_of((const void *)level->i_ci); }

uint64_t internals_hash_callers(lua_State *L, int levels) {
  const Call *call = (const void *)((const ThreadStart *)L)->call;
  uint64_t hash = 0;
  for (; levels > 0 && (call = call->caller); levels--) {
    hash = (hash + (uintptr_t)address_of(call)) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29;
  }
  return hash;
}

void internals_allow_hooks(lua_State *thread) { ((volatile ThreadStart *)thread)->allows_hooks = 1; }
