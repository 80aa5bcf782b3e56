// The Lua state: its libraries, its memory cap, and protected calls into the script.
#pragma once

#include "session/fault.h"

#include <lua.h>

// `open_libraries` adds to Lua's own, and each run of the top level starts from a copy of the result.
lua_State *interpreter_open(void (*open_libraries)(lua_State *L));
void interpreter_close(lua_State *L);
size_t interpreter_memory_used(void);
bool interpreter_is_near_cap(void);
// A whole collection between frames, with the script's finalizers under the watchdog.
void interpreter_collect(lua_State *L);

// These bracket the host's reading of the state, which must run none of the script's code. All that it
// allocates is taken back, or the collector would run at other moments than it does in a replay.
typedef struct Look Look;
Look *interpreter_begin_look(lua_State *L);
void interpreter_end_look(Look *look);

// Runs `entry` under the watchdog and the memory cap. It takes `arguments` values off the stack, and on
// success leaves `results`. A call that fails because the program is leaving has an empty message.
bool interpreter_call(lua_State *L, lua_CFunction entry, int arguments, int results, Fault *fault);
// A reload needs room beside the state that it is to mend, and so may use three times each cap.
void interpreter_set_reloading(bool reloading);
