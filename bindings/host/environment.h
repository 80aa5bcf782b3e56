// Fresh globals for each run of the top level, copied from a template that no script touches.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Takes the current globals as the template.
void environment_keep_template(lua_State *L);
void environment_push_template(lua_State *L);
// Whether the value is one of the template's functions, which every run shares.
bool environment_is_library_function(lua_State *L, int index);

// An environment is a table that holds these.
enum { ENVIRONMENT_GLOBALS = 1, ENVIRONMENT_PACKAGE, ENVIRONMENT_LOADED, ENVIRONMENT_STRING_METATABLE };

// Pushes new globals with library tables of their own.
void environment_push_new(lua_State *L);
// Makes the one at `index` current: the one that `load`, `require` and strings' methods use.
void environment_enter(lua_State *L, int index);
// Pushes the current environment, or one of its parts.
void environment_push_current(lua_State *L);
void environment_push_part(lua_State *L, int part);
