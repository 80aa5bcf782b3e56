// Hints for code that was written for Lua 5.1, 5.2 or LuaJIT.
#pragma once

#include "base/error.h"

#include <lua.h>

// If the error comes from a name that Lua 5.4 lacks, adds its replacement to the message and returns true.
bool old_names_explain(lua_State *L, Error *error);
