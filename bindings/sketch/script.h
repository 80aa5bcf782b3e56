// What the inspector and `check` ask of the running sketch. Only `eval` changes anything.
#pragma once

#include "session/client.h"

#include <lua.h>

extern const Script SKETCH_SCRIPT;

// Names the state that they ask about, for the rest of the run.
void script_open(lua_State *L);
// Whether the sketch's code has this text as a string.
bool script_quotes(const char *text);
