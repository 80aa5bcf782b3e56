#include "inspect/keys.h"

#include <stdbool.h>
#include <stdint.h>

static int rank(int type) { return type == LUA_TNUMBER ? -2 : type == LUA_TSTRING ? -1 : type; }

static int compare(const void *left, const void *right) {
  const Key *a = left, *b = right;
  if (a->type != b->type) return rank(a->type) - rank(b->type);
  int order =
      a->chars && b->chars ? memcmp(a->chars, b->chars, a->length < b->length ? a->length : b->length) : 0;
  return order ? order : (a->order > b->order) - (a->order < b->order);
}

// The key is on top.
static Key read_key(lua_State *L, int objects) {
  Key key = {.type = lua_type(L, -1)};
  if (key.type == LUA_TNUMBER) {
    key.order = lua_isinteger(L, -1) ? (long double)lua_tointeger(L, -1) : lua_tonumber(L, -1);
  } else if (key.type == LUA_TSTRING) {
    key.chars = lua_tolstring(L, -1, &key.length);
    key.order = key.length;
  } else {
    key.order = key.type == LUA_TBOOLEAN ? (uintptr_t)lua_toboolean(L, -1) : (uintptr_t)lua_topointer(L, -1);
    if (lua_isnil(L, objects)) lua_newtable(L), lua_replace(L, objects);
    key.slot = (int)lua_rawlen(L, objects) + 1;
    lua_pushvalue(L, -1);
    lua_rawseti(L, objects, key.slot);
  }
  return key;
}

Keys keys_sorted(lua_State *L, int table) {
  table = lua_absindex(L, table);
  lua_pushnil(L);
  int objects = lua_gettop(L);
  Keys keys = {0};
  bool in_order = true; // as a list's are
  for (lua_pushnil(L); lua_next(L, table);) {
    lua_pop(L, 1);
    Key key = read_key(L, objects);
    in_order = in_order && (!keys.count || compare(&ARRAY_LAST(keys), &key) < 0);
    ARRAY_PUSH(keys, key);
  }
  if (!in_order) qsort(keys.items, keys.count, sizeof *keys.items, compare);
  return keys;
}

void keys_push(lua_State *L, const Key *key, int objects) {
  if (key->slot)
    lua_rawgeti(L, objects, key->slot);
  else if (key->chars)
    lua_pushlstring(L, key->chars, key->length);
  else if (key->order >= LUA_MININTEGER && key->order <= LUA_MAXINTEGER &&
           key->order == (lua_Integer)key->order)
    lua_pushinteger(L, (lua_Integer)key->order);
  else
    lua_pushnumber(L, (lua_Number)key->order);
}

size_t keys_count(lua_State *L, int table, size_t most) {
  int top = lua_gettop(L);
  table = lua_absindex(L, table);
  size_t count = 0;
  for (lua_pushnil(L); count < most && lua_next(L, table); lua_pop(L, 1)) count++;
  lua_settop(L, top);
  return count;
}
