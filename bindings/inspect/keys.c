#include "inspect/keys.h"

#include "lua/order.h"

size_t keys_push_list(lua_State *L, int table) {
  table = lua_absindex(L, table);
  lua_newtable(L);
  for (lua_Integer count = 0;; lua_rawseti(L, -2, ++count)) {
    lua_pushcfunction(L, order_next);
    lua_pushvalue(L, table);
    lua_rawgeti(L, -3, count);
    lua_call(L, 2, 1);
    if (!lua_isnil(L, -1)) continue;
    lua_pop(L, 1);
    return (size_t)count;
  }
}

size_t keys_count(lua_State *L, int table, size_t most) {
  int top = lua_gettop(L);
  table = lua_absindex(L, table);
  size_t count = 0;
  for (lua_pushnil(L); count < most && lua_next(L, table); lua_pop(L, 1)) count++;
  lua_settop(L, top);
  return count;
}
