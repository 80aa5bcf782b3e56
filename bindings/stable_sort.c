#include "stable_sort.h"

#include "library.h"

#include <limits.h>
#include <stdbool.h>

enum { LONGEST_UNAFFECTED = 100 };  // RANLIMIT in Lua's ltablib.c
enum { LIST = 1, ORDER, ELEMENTS }; // on the stack

static bool comes_before(lua_State *L, int a, int b) {
  bool has_order = !lua_isnil(L, ORDER);
  if (has_order) lua_pushvalue(L, ORDER);
  lua_rawgeti(L, ELEMENTS, a);
  lua_rawgeti(L, ELEMENTS, b);
  if (has_order) lua_call(L, 2, 1);
  bool before = has_order ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
  lua_pop(L, has_order ? 1 : 2);
  return before;
}

// Both arrays start with the same indices of elements, and `sorted` ends with them in order.
static void merge_sort(lua_State *L, int *sorted, int *spare, int count) {
  if (count < 2) return;
  int half = count / 2;
  merge_sort(L, spare, sorted, half);
  merge_sort(L, spare + half, sorted + half, count - half);
  for (int i = 0, left = 0, right = half; i < count; i++) {
    bool takes_right = left == half || (right < count && comes_before(L, spare[right], spare[left]));
    sorted[i] = spare[takes_right ? right++ : left++];
  }
}

static int l_sort(lua_State *L) {
  lua_Integer length = lua_istable(L, LIST) ? luaL_len(L, LIST) : 0;
  if (length <= LONGEST_UNAFFECTED || length >= INT_MAX) return library_run_original(L);
  if (!lua_isnoneornil(L, ORDER)) luaL_checktype(L, ORDER, LUA_TFUNCTION);
  lua_settop(L, ORDER);
  int count = (int)length;
  lua_createtable(L, count, 0);
  int *sorted = lua_newuserdatauv(L, 2 * (size_t)count * sizeof *sorted, 0), *spare = sorted + count;
  for (int i = 0; i < count; i++) {
    sorted[i] = spare[i] = i + 1;
    lua_geti(L, LIST, i + 1);
    lua_rawseti(L, ELEMENTS, i + 1);
  }
  merge_sort(L, sorted, spare, count);
  for (int i = 0; i < count; i++) {
    lua_rawgeti(L, ELEMENTS, sorted[i]);
    lua_seti(L, LIST, i + 1);
  }
  return 0;
}

void stable_sort_open(lua_State *L) { library_wrap(L, "table", "sort", l_sort); }
