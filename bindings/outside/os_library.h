// The parts of Lua's `os` that reach outside the process, and `print`.
#pragma once

#include <lua.h>

void os_library_open(lua_State *L);
// Ends the program for `os.exit` or `app.quit`. In a save's top level it raises instead, past every pcall.
void os_library_quit(lua_State *L, const char *function, int exit_status);
