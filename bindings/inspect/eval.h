// A line of Lua, run as if it stood at the end of the sketch's main file.
#pragma once

#include "session/client.h"

#include <lua.h>

// The caller frees the answer's text.
Answer prompt_run(lua_State *L, const char *code);
