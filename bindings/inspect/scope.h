// What a sketch has named at its top level: its files' locals, its globals and its modules.
#pragma once

#include "base/array.h"

#include <lua.h>
#include <stdbool.h>

// A local that some function uses; no other outlives the top level. It is good until the next reload.
typedef struct {
  const char *name, *file;
  int node;
} Local;

typedef ARRAY(Local) Locals;

// By file, the main one first, and then by name. A file's name stands for one local. The caller frees them.
Locals scope_locals(lua_State *L);
bool scope_is_in_main_file(const Local *local);
// Pushes a function that uses it, and returns which upvalue it is.
int scope_push_holder(const Local *local);
void scope_push_local(lua_State *L, const Local *local);
// Pushes a copy of ENVIRONMENT_GLOBALS or ENVIRONMENT_LOADED without what Luster put there.
void scope_push_own(lua_State *L, int part);

// No finalizer, and so none of the sketch's code, runs between these two.
bool scope_hold_still(lua_State *L);
void scope_let_go(lua_State *L, bool was_collecting);
