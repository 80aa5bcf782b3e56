// The userdata that holds a reference to a runtime object.
#pragma once

#include "base/object.h"
#include "lua/args.h"

typedef struct {
  const ObjectType *type; // the tag
  void *object;           // NULL once released
} Handle;

// Registers a type's methods; every box also has `release`.
void box_define(lua_State *L, const ObjectType *type, const luaL_Reg *methods);

// Pushes an empty box. The runtime's result goes straight into it, and then through box_finish.
Handle *box_push(lua_State *L, const ObjectType *type);
// Raises if the box is still empty; else charges its GPU memory to the collector. Returns 1, for the box.
int box_finish(lua_State *L, const Handle *box, const Error *error);
// The same for an object of the asset cache, or NULL. One object has one box, however often it is loaded.
int box_return_cached(lua_State *L, void *object, const Error *error);

// NULL for any other value.
Handle *box_test(lua_State *L, int index);
_Noreturn void box_reject(lua_State *L, int index, const ObjectType *type);

static inline void *arg_object(lua_State *L, int index, const ObjectType *type) {
  const Handle *box = value_to_tagged(L, index, type);
  if (!box || !box->object) box_reject(L, index, type);
  return box->object;
}

static inline void *arg_object_or_null(lua_State *L, int index, const ObjectType *type) {
  return lua_isnoneornil(L, index) ? NULL : arg_object(L, index, type);
}
