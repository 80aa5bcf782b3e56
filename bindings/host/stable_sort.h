// Lua's table.sort takes its pivots from the clock when a long list divides badly, and equal elements then
// come out in a different order on each run. This replaces it with a merge sort, which keeps their order.
#pragma once

#include <lua.h>

void stable_sort_open(lua_State *L);
