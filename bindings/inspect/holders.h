// Which variables hold a sketch's textures, so that the inspector can call them as the sketch does.
#pragma once

#include "session/client.h"

#include <lua.h>

// Reports the shortest names first, and gives up on the far parts of a large state.
void holders_find(lua_State *L, TextureHolder report, void *context);
