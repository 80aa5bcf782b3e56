// Luster's libraries, of which there is one file for each subject of the API.
#pragma once

#include "lua/library.h"

// Opens them all.
void libraries_open(lua_State *L);
