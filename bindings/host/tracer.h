// Tells the check of each call that a script makes. It is a hook, so no binding pays for it otherwise.
#pragma once

#include <lua.h>

// For a thread that is about to run. Does nothing unless frames are being checked.
void tracer_attach(lua_State *thread);
