// Reads a call's arguments straight off Lua's stack, which saves a fifth of a drawing call's time. These are
// the first members of the structures in lstate.h and lobject.h; tests/unit/stack.c holds them to the API.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

_Static_assert(LUA_VERSION_NUM == 504, "this reads Lua 5.4's stack");

enum { SLOT_INTEGER = LUA_TNUMBER, SLOT_FLOAT = LUA_TNUMBER | 1 << 4 };

typedef struct {
  union {
    void *pointer;
    lua_Integer integer;
    lua_Number real;
  };
  unsigned char tag;
} Slot;

typedef struct {
  void *next;
  unsigned char tag, marked, status, allows_hooks;
  unsigned short call_count;
  const Slot *top;
  void *globals;
  const struct { const Slot *function; } * call;
} ThreadStart;

// As lua_gettop.
static inline int stack_count(lua_State *L) {
  const ThreadStart *thread = (const void *)L;
  return (int)(thread->top - thread->call->function) - 1;
}

// False for anything but a number at a positive index, a string of digits included.
static inline bool stack_number(lua_State *L, int index, double *number) {
  const ThreadStart *thread = (const void *)L;
  if (index < 1 || index > stack_count(L)) return false;
  const Slot *slot = thread->call->function + index;
  if (slot->tag != SLOT_FLOAT && slot->tag != SLOT_INTEGER) return false;
  *number = slot->tag == SLOT_FLOAT ? slot->real : (double)slot->integer;
  return true;
}
