// What Luster assumes of Lua's records of calls and hooks, beside lua/internals.h.
#pragma once

#include <lua.h>
#include <stdint.h>

// Identifies the instruction at which a level from lua_getstack stands; NULL in a C function.
const void *internals_call_address(const lua_Debug *level);
// Identifies the addresses of the running function's callers, up to `levels` of them.
uint64_t internals_hash_callers(lua_State *L, int levels);

// If the thread is in that C function, gives the bytes of a string argument, or of an upvalue where it has
// any. NULL otherwise. A signal handler may call it.
char *internals_string_given_to(lua_State *thread, lua_CFunction function, int index, size_t *size);

// Lua turns hooks off inside a hook or a finalizer, and leaves them off in a thread that a hook has ended.
// This turns them on again. A signal handler may call it.
void internals_allow_hooks(lua_State *thread);
