// The tree of a sketch's variables. None of the sketch's code runs while it is read.
#pragma once

#include "base/map.h"
#include "session/variables.h"

#include <lua.h>

// Appends the rows that can be seen. `flipped` has 1 for the path of each that the user has opened or closed.
void browse_variables(lua_State *L, const Map *flipped, Variables *rows);
