// `require`, `dofile` and `loadfile`, which look in the sketch's folder and watch what they read.
#pragma once

#include <lua.h>
#include <stdbool.h>

void modules_open(lua_State *L);
// Pushes what `package.loaded` has under the name, and returns whether that is a module.
bool modules_push_loaded(lua_State *L, const char *name);
// Runs the module that argument 1 names, and returns what `require` does.
int modules_load(lua_State *L);
