// `require`, `dofile` and `loadfile`, which look in the sketch's folder and watch what they read.
#pragma once

#include <lua.h>

void modules_open(lua_State *L);
