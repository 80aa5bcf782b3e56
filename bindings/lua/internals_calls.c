#include "lua/internals_calls.h"

#include "lua/internals.h"

// The tags of lobject.h.
enum {
  COLLECTABLE = 1 << 6,
  SLOT_LUA_FUNCTION = LUA_TFUNCTION | COLLECTABLE,
  SLOT_C_FUNCTION = LUA_TFUNCTION | 1 << 4,
  SLOT_C_CLOSURE = LUA_TFUNCTION | 2 << 4 | COLLECTABLE,
  SLOT_SHORT_STRING = LUA_TSTRING | COLLECTABLE,
  SLOT_LONG_STRING = LUA_TSTRING | 1 << 4 | COLLECTABLE,
};

typedef struct {
  void *next;
  unsigned char tag, marked, upvalue_count;
  void *gray;
  lua_CFunction function;
  Slot upvalues[];
} CClosure;

typedef struct {
  void *next;
  unsigned char tag, marked, extra, short_size;
  unsigned hash;
  size_t long_size;
  char bytes[];
} String;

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

// From Lua 5.4.6 on, a call holds an offset in place of a pointer while the stack is being moved.
char *internals_string_given_to(lua_State *thread, lua_CFunction function, int index, size_t *size) {
  const ThreadStart *start = (const void *)thread;
  const Slot *called = start->call->function, *given = NULL;
  if ((uintptr_t)called < 2 * sizeof(Slot) * LUAI_MAXSTACK) return NULL;
  const CClosure *closure = called->pointer;
  if (called->tag == SLOT_C_FUNCTION && (uintptr_t)called->pointer == (uintptr_t)function &&
      called + index < start->top)
    given = called + index;
  if (called->tag == SLOT_C_CLOSURE && closure->function == function) given = &closure->upvalues[index - 1];
  if (!given || (given->tag != SLOT_SHORT_STRING && given->tag != SLOT_LONG_STRING)) return NULL;
  String *string = given->pointer;
  *size = given->tag == SLOT_SHORT_STRING ? string->short_size : string->long_size;
  return string->bytes;
}

void internals_allow_hooks(lua_State *thread) { ((volatile ThreadStart *)thread)->allows_hooks = 1; }
