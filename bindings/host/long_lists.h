// `table.move`, `insert` and `remove`, made so that the watchdog can stop them. A list's length may be
// far more than the memory that it takes.
#pragma once

#include <lua.h>

void long_lists_open(lua_State *L);

enum { LIST_IS_READ = 1, LIST_IS_WRITTEN = 2, LIST_IS_COUNTED = 4 };
// Raises unless the argument is a table, or has the metamethods for those uses.
void long_lists_check(lua_State *L, int index, unsigned uses);
