// The Lua state: its libraries, its memory cap, and protected calls into the script.
#pragma once

#include "session/fault.h"

#include <lua.h>

// `open_libraries` adds to Lua's own, and each run of the top level starts from a copy of the result.
lua_State *interpreter_open(void (*open_libraries)(lua_State *L));
void interpreter_close(lua_State *L);
size_t interpreter_memory_used(void);

// Runs `entry` under the watchdog and the memory cap. It takes `arguments` values off the stack, and on
// success leaves `results`. A call that fails because the program is leaving has an empty message.
bool interpreter_call(lua_State *L, lua_CFunction entry, int arguments, int results, Fault *fault);
// A reload needs room beside the state that it is to mend, and so may use three times each cap.
void interpreter_set_reloading(bool reloading);
