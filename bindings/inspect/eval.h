// Runs a line of Lua for the inspector's prompt or the control protocol.
#pragma once

#include "session/client.h"

#include <lua.h>

// The caller frees the answer's text.
Answer eval_line(lua_State *L, const char *code, EvalStyle style);
