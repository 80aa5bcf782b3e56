#include "lua/box.h"

#include "assets/assets.h"
#include "base/root.h"
#include "gpu/device.h"
#include "lua/heap.h"
#include "lua/internals.h"

static const char CACHED_KEY;

// A box's place in the list of them all.
typedef struct Link {
  Annex annex;
  Handle *box;
  struct Link *previous, *next;
} Link;

static struct {
  Link *ring;          // stands for no box, and lies in the heap like the rest
  size_t bytes_before; // the GPU memory that was in use when the last box was pushed
} boxes;
ROOT_STATE(boxes, LIFETIME_RUN, NULL)

void boxes_open(void) {
  boxes.ring = heap_new(sizeof *boxes.ring);
  *boxes.ring = (Link){.previous = boxes.ring, .next = boxes.ring};
}

bool boxes_exist(void) { return boxes.ring->next != boxes.ring; }

void boxes_drop_objects(void) {
  for (const Link *link = boxes.ring->next; link != boxes.ring; link = link->next)
    object_drop(link->box->object);
}

void boxes_retain_objects(void) {
  for (const Link *link = boxes.ring->next; link != boxes.ring; link = link->next)
    object_retain(link->box->object);
}

static void let_go(Handle *box) {
  garbage_refund(box->charge);
  box->charge = 0;
  OBJECT_ASSIGN(box->object, NULL);
}

// A box that has lost its metatable is freed with no finalizer.
static void unlink_box(Annex *annex) {
  const Link *link = (const Link *)annex;
  let_go(link->box);
  link->previous->next = link->next;
  link->next->previous = link->previous;
}

// The box is on top of the stack.
static void link_box(lua_State *L, Handle *box) {
  Link *link = heap_attach(slot_block(stack_slot(L, -1)), sizeof *link);
  *link = (Link){{link->annex.serial, unlink_box}, box, boxes.ring, boxes.ring->next};
  link->previous->next = link->next->previous = link;
}

Handle *box_test(lua_State *L, int index) {
  if (lua_type(L, index) != LUA_TUSERDATA || lua_rawlen(L, index) != sizeof(Handle)) return NULL;
  Handle *box = lua_touserdata(L, index);
  bool is_ours = lua_rawgetp(L, LUA_REGISTRYINDEX, box->type) == LUA_TTABLE;
  lua_pop(L, 1);
  return is_ours ? box : NULL;
}

void box_reject(lua_State *L, int index, const ObjectType *type) {
  if (value_to_tagged(L, index, type)) raise_argument(L, index, "this %s has been released", type->name);
  raise_type(L, index, type->name);
}

static int l_collect(lua_State *L) {
  Handle *box = box_test(L, 1);
  if (box) let_go(box);
  return 0;
}

void box_empty(Handle *box) {
  if (box->object) asset_forget(box->object);
  let_go(box);
}

static int l_release(lua_State *L) {
  const ObjectType *type = lua_touserdata(L, lua_upvalueindex(1));
  Handle *box = value_to_tagged(L, 1, type);
  if (!box) raise_type(L, 1, type->name);
  args_at_most(L, 1);
  box_empty(box);
  return 0;
}

void box_define(lua_State *L, const ObjectType *type, const luaL_Reg *methods) {
  lua_newtable(L);
  lua_pushstring(L, type->name);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "__name");
  lua_setfield(L, -2, "__metatable");
  lua_pushcfunction(L, l_collect);
  lua_setfield(L, -2, "__gc");
  lua_newtable(L);
  luaL_setfuncs(L, methods, 0);
  lua_pushlightuserdata(L, (void *)type);
  lua_pushcclosure(L, l_release, 1);
  lua_setfield(L, -2, "release");
  lua_setfield(L, -2, "__index");
  lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}

Handle *box_push(lua_State *L, const ObjectType *type) {
  garbage_collect_if_due(L);
  objects_collect();
  boxes.bytes_before = gpu_memory_used();
  Handle *box = lua_newuserdatauv(L, sizeof *box, 0);
  *box = (Handle){.type = type};
  link_box(L, box);
  lua_rawgetp(L, LUA_REGISTRYINDEX, type);
  lua_setmetatable(L, -2);
  return box;
}

int box_finish(lua_State *L, Handle *box, const Error *error) {
  if (!box->object) raise_error(L, error);
  size_t used = gpu_memory_used();
  box->charge += garbage_charge(L, used > boxes.bytes_before ? used - boxes.bytes_before : 0);
  return 1;
}

static void push_cached_boxes(lua_State *L) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &CACHED_KEY) != LUA_TNIL) return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lua_pushliteral(L, "v");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &CACHED_KEY);
}

int box_finish_asset(lua_State *L, Handle *box, const Error *error) {
  if (!box->object) raise_error(L, error);
  push_cached_boxes(L);
  if (lua_rawgetp(L, -1, box->object) == LUA_TUSERDATA &&
      ((Handle *)lua_touserdata(L, -1))->object == box->object) {
    OBJECT_ASSIGN(box->object, NULL);
    return 1;
  }
  lua_pushvalue(L, -3);
  lua_rawsetp(L, -3, box->object);
  lua_pop(L, 2);
  return 1;
}
