// Building the global tables that every run of a sketch starts from.
#pragma once

#include <lauxlib.h>
#include <lua.h>

// Adds functions to a global table, which is made if need be.
void library_add(lua_State *L, const char *name, const luaL_Reg *functions);
// Replaces a function with a closure whose upvalue is the original.
void library_wrap(lua_State *L, const char *library, const char *name, lua_CFunction wrapper);

// For a wrapper: both pass the whole stack to the original and return its results. Running it in the
// wrapper's own frame keeps its name and the caller's line in errors, but suits only an original with no
// upvalues.
int library_call_original(lua_State *L);
int library_run_original(lua_State *L);
