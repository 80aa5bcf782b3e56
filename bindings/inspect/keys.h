// A table's keys, in the order that `pairs` gives them.
#pragma once

#include <lua.h>
#include <stddef.h>

// Pushes a list of them, and returns its length.
size_t keys_push_list(lua_State *L, int table);
// How many keys the table has, but no more than `most`.
size_t keys_count(lua_State *L, int table, size_t most);
