// Lua's own functions for files and commands, adapted: they start at the sketch's folder, and no output
// replaces a file that they have read.
#pragma once

#include <lua.h>

void io_paths_open(lua_State *L);
