// What a sketch has named at its top level: its files' locals, its globals and its modules.
#pragma once

#include "base/array.h"
#include "graph/graph.h"

#include <lua.h>
#include <stdbool.h>

// A local that some function uses; no other outlives the top level. It is good until the next reload.
typedef struct {
  const char *name, *file;
  const Graph *graph;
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

#define scope_hold_still graph_hold_still
#define scope_let_go graph_carry_on
