#include "host/long_lists.h"

#include "host/watchdog.h"
#include "lua/library.h"

#include <stdbool.h>

enum { LIST = 1 };

static bool has_metamethod(lua_State *L, int index, const char *name) {
  if (luaL_getmetafield(L, index, name) == LUA_TNIL) return false;
  lua_pop(L, 1);
  return true;
}

void long_lists_check(lua_State *L, int index, unsigned uses) {
  if (lua_istable(L, index)) return;
  if ((uses & LIST_IS_READ && !has_metamethod(L, index, "__index")) ||
      (uses & LIST_IS_WRITTEN && !has_metamethod(L, index, "__newindex")) ||
      (uses & LIST_IS_COUNTED && !has_metamethod(L, index, "__len")))
    luaL_checktype(L, index, LUA_TTABLE);
}

static void check_now_and_then(lua_State *L, lua_Integer step) {
  if ((step & 0xFFF) == 0xFFF) watchdog_check(L);
}

static void move(lua_State *L, lua_Integer from, lua_Integer count, int target, lua_Integer to,
                 bool backwards) {
  for (lua_Integer step = 0; step < count; step++) {
    lua_Integer offset = backwards ? count - 1 - step : step;
    lua_geti(L, LIST, from + offset);
    lua_seti(L, target, to + offset);
    check_now_and_then(L, step);
  }
}

static int l_move(lua_State *L) {
  lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3), to = luaL_checkinteger(L, 4);
  int target = lua_isnoneornil(L, 5) ? LIST : 5;
  long_lists_check(L, LIST, LIST_IS_READ);
  long_lists_check(L, target, LIST_IS_WRITTEN);
  if (last >= first) {
    luaL_argcheck(L, first > 0 || last < LUA_MAXINTEGER + first, 3, "too many elements to move");
    luaL_argcheck(L, to <= LUA_MAXINTEGER - (last - first), 4, "destination wrap around");
    bool overlaps = to > first && to <= last && (target == LIST || lua_compare(L, LIST, target, LUA_OPEQ));
    move(L, first, last - first + 1, target, to, overlaps);
  }
  lua_pushvalue(L, target);
  return 1;
}

static lua_Integer arg_length(lua_State *L, unsigned uses) {
  long_lists_check(L, LIST, uses | LIST_IS_COUNTED);
  return luaL_len(L, LIST);
}

static int l_insert(lua_State *L) {
  lua_Integer length = arg_length(L, LIST_IS_READ | LIST_IS_WRITTEN),
              place = (lua_Integer)((lua_Unsigned)length + 1);
  if (lua_gettop(L) == 3) {
    place = luaL_checkinteger(L, 2);
    luaL_argcheck(L, place >= 1 && place - 1 <= length && length < LUA_MAXINTEGER, 2,
                  "position out of bounds");
    move(L, place, length - place + 1, LIST, place + (place <= length), true);
  } else if (lua_gettop(L) != 2) {
    return luaL_error(L, "wrong number of arguments to 'insert'");
  }
  lua_seti(L, LIST, place);
  return 0;
}

static int l_remove(lua_State *L) {
  lua_Integer length = arg_length(L, LIST_IS_READ | LIST_IS_WRITTEN), place = luaL_optinteger(L, 2, length);
  luaL_argcheck(L, place == length || (place >= 1 && place - 1 <= length), 2, "position out of bounds");
  lua_geti(L, LIST, place);
  if (place < length) move(L, place + 1, length - place, LIST, place, false);
  lua_pushnil(L);
  lua_seti(L, LIST, place < length ? length : place);
  return 1;
}

void long_lists_open(lua_State *L) {
  library_add(L, "table", (luaL_Reg[]){{"move", l_move}, {"insert", l_insert}, {"remove", l_remove}, {0}});
}
