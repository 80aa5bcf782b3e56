// Turning a Lua error into a fault that names the user's file, line and frames.
#pragma once

#include "session/fault.h"

#include <lua.h>

// `thread` has just died, with the error on top of its stack; `L` is a live one.
void report_failure(lua_State *L, lua_State *thread, Fault *fault);
// Sets the file and line of the innermost call that lies in a file, and keeps the message.
void report_locate(lua_State *thread, Error *place);
// The same, leaving out the innermost `level` calls.
void report_locate_from(lua_State *thread, int level, Error *place);

// The name of the callback that the host is calling, for traces. It is NULL before the first.
extern const char *report_callback;
