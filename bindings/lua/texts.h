// The text of each Lua file that the sketch has loaded.
#pragma once

#include <lua.h>

// Pushes the table that maps each loaded path to its text.
void texts_push(lua_State *L);
// The path of the loaded file that Lua's messages call `short_name`, or NULL. The state owns it.
const char *texts_find_path(lua_State *L, const char *short_name);
