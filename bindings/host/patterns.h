// `string.find`, `match`, `gmatch` and `gsub`. They do what Lua's own do, but the watchdog can stop a pattern
// that backtracks.
#pragma once

#include <lua.h>

void patterns_open(lua_State *L);
