// Stops a pattern that backtracks. Lua's matcher calls no hook, but it reads the pattern at every step. So
// the pattern is spoiled for a moment, and the matcher raises an error of its own.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Goes before anything replaces the functions of `string`.
void backtracking_open(lua_State *L);
// For the watchdog's signal handler, on each tick once time is up. It acts when two ticks in a row find the
// thread matching one pattern, and returns whether it has.
bool backtracking_stop(lua_State *thread);
// Puts the pattern back. This must come before the script or the collector runs again.
void backtracking_mend(void);
