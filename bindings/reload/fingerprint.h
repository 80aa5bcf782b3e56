// Identifies a function's code, wherever in its file it stands.
#pragma once

#include <lua.h>
#include <stdint.h>

// For the function on top of the stack, chained to `seed`.
uint64_t fingerprint(lua_State *L, uint64_t seed);
