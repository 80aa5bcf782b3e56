// Tells an examination of each call that a script makes. It is a hook, so no binding pays for it otherwise.
#pragma once

#include <lua.h>

// For a thread that is about to run. Does nothing unless frames are being examined.
void tracer_attach(lua_State *thread);
