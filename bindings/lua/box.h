// The userdata that holds a reference to a runtime object.
#pragma once

#include "base/object.h"
#include "lua/args.h"
#include "lua/garbage.h"

typedef struct {
  const ObjectType *type; // the tag
  void *object;           // NULL once released
  size_t charge;          // from garbage_charge
} Handle;

// Comes once the heap is open, before any box is made.
void boxes_open(void);
bool boxes_exist(void);
// These come before and after the heap is restored, since that replaces every box.
void boxes_drop_objects(void);
void boxes_retain_objects(void);

// Registers a type's methods; every box also has `release`.
void box_define(lua_State *L, const ObjectType *type, const luaL_Reg *methods);

// Pushes an empty box, and may run finalizers. The runtime's result goes straight into the box, through
// BOX_MAKE if it takes GPU memory, and box_finish follows.
Handle *box_push(lua_State *L, const ObjectType *type);
// `make` returns a new reference or NULL, and may be evaluated twice, as in WITH_ROOM.
#define BOX_MAKE(L, box, make) ((void)WITH_ROOM(L, ((box)->object = (make)) != NULL))
// Raises if the box is still empty; else charges its GPU memory to the collector. Returns 1, for the box.
int box_finish(lua_State *L, Handle *box, const Error *error);

// Fills the box on top of the stack with what `load` returns from the asset cache. As in WITH_ROOM, a load
// that is refused GPU memory runs again, even if it succeeded, as a model does that lacks only a texture.
#define BOX_LOAD(L, box, load)                                                                               \
  do {                                                                                                       \
    garbage_begin_attempt();                                                                                 \
    (box)->object = object_retain(load);                                                                     \
    if (!garbage_make_room(L)) break;                                                                        \
    box_empty(box);                                                                                          \
    (box)->object = object_retain(load);                                                                     \
  } while (false)
// Ends such a load as box_finish does, except that an object has one box, however often it is loaded.
int box_finish_asset(lua_State *L, Handle *box, const Error *error);
// Drops the box's object, and makes the asset cache forget it.
void box_empty(Handle *box);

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
