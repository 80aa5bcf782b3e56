// `require`, `dofile` and `loadfile`, which look in the sketch's folder and watch what they read.
#pragma once

#include <lua.h>
#include <stdbool.h>

// The message for a missing module starts so, and goes on with its name and a quote.
#define MODULE_NOT_FOUND_START "module '"

void modules_open(lua_State *L);
// Pushes what `package.loaded` has under the name, and returns whether that is a module.
bool modules_push_loaded(lua_State *L, const char *name);
// Runs the module that argument 1 names, and returns what `require` does.
int modules_load(lua_State *L);
