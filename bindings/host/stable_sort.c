#include "host/stable_sort.h"

#include "host/watchdog.h"
#include "lua/library.h"

#include <limits.h>
#include <stdbool.h>

enum { LIST = 1, ORDER, ELEMENTS }; // on the stack
enum { MOST_ON_STACK = 1 << 15, LONGEST_UNCHECKED = 8 };

// A copy of the list, and half as many spare places. They are slots of Lua's stack from ELEMENTS on, which
// makes no garbage, or for a very long list the fields of a table there.
typedef struct {
  lua_State *L;
  bool has_order, in_table;
  lua_Integer spare;
} Sorting;

static void push(const Sorting *sorting, lua_Integer place) {
  if (sorting->in_table)
    lua_rawgeti(sorting->L, ELEMENTS, place + 1);
  else
    lua_pushvalue(sorting->L, ELEMENTS + (int)place);
}

static void copy(const Sorting *sorting, lua_Integer from, lua_Integer to) {
  if (sorting->in_table) {
    push(sorting, from);
    lua_rawseti(sorting->L, ELEMENTS, to + 1);
  } else {
    lua_copy(sorting->L, ELEMENTS + (int)from, ELEMENTS + (int)to);
  }
}

static bool comes_before(const Sorting *sorting, lua_Integer a, lua_Integer b) {
  lua_State *L = sorting->L;
  if (sorting->has_order) lua_pushvalue(L, ORDER);
  push(sorting, a);
  push(sorting, b);
  if (sorting->has_order) lua_call(L, 2, 1);
  bool before = sorting->has_order ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
  lua_pop(L, sorting->has_order ? 1 : 2);
  return before;
}

static void merge_sort(const Sorting *sorting, lua_Integer start, lua_Integer end) {
  if (end - start < 2) return;
  lua_Integer half = (end - start) / 2, right = start + half, left = sorting->spare, left_end = left + half;
  merge_sort(sorting, start, right);
  merge_sort(sorting, right, end);
  if (end - start > LONGEST_UNCHECKED) watchdog_check(sorting->L);
  // A list that is sorted on every frame is mostly in order already.
  if (end - start > LONGEST_UNCHECKED && !comes_before(sorting, right, right - 1)) return;
  for (lua_Integer i = 0; i < half; i++) copy(sorting, start + i, left + i);
  for (lua_Integer to = start; left < left_end; to++)
    copy(sorting, right < end && comes_before(sorting, right, left) ? right++ : left++, to);
}

static bool has_metamethod(lua_State *L, const char *name) {
  if (luaL_getmetafield(L, LIST, name) == LUA_TNIL) return false;
  lua_pop(L, 1);
  return true;
}

static void check_list(lua_State *L) {
  if (lua_istable(L, LIST)) return;
  if (!has_metamethod(L, "__index") || !has_metamethod(L, "__newindex") || !has_metamethod(L, "__len"))
    luaL_checktype(L, LIST, LUA_TTABLE);
}

static int l_sort(lua_State *L) {
  check_list(L);
  lua_Integer count = luaL_len(L, LIST);
  if (count < 2) return 0;
  luaL_argcheck(L, count < INT_MAX / 2, LIST, "array too big");
  if (!lua_isnoneornil(L, ORDER)) luaL_checktype(L, ORDER, LUA_TFUNCTION);
  lua_settop(L, ORDER);
  int places = (int)(count + count / 2);
  Sorting sorting = {.L = L,
                     .has_order = !lua_isnil(L, ORDER),
                     .in_table = count > MOST_ON_STACK || !lua_checkstack(L, places + LUA_MINSTACK),
                     .spare = count};
  if (sorting.in_table) lua_createtable(L, places, 0);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_geti(L, LIST, i);
    if (sorting.in_table) lua_rawseti(L, ELEMENTS, i);
  }
  if (!sorting.in_table) lua_settop(L, ORDER + places);
  merge_sort(&sorting, 0, count);
  for (lua_Integer i = 1; i <= count; i++) {
    push(&sorting, i - 1);
    lua_seti(L, LIST, i);
  }
  return 0;
}

void stable_sort_open(lua_State *L) { library_add(L, "table", (luaL_Reg[]){{"sort", l_sort}, {0}}); }
