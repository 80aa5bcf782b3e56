// Keeps the sketch in a trial run from changing files or running commands, which the real run is about to do.
#pragma once

#include <lua.h>

// Each such call of Lua's own libraries then seems to succeed. What is written goes to a temporary file.
void dry_run_open(lua_State *L);
