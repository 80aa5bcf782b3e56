// The direct reading of Lua's stack, against the library's own.
#include "lua/stack.h"

#include <lauxlib.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static int numbers_seen;

static int compare(lua_State *L) {
  assert_int_equal(stack_count(L), lua_gettop(L));
  for (int index = 1; index <= lua_gettop(L) + 2; index++) {
    double number = 0;
    assert_int_equal(stack_number(L, index, &number), lua_type(L, index) == LUA_TNUMBER);
    if (lua_type(L, index) != LUA_TNUMBER) continue;
    assert_true(number == lua_tonumber(L, index));
    numbers_seen++;
  }
  return 0;
}

static void every_kind_of_argument_reads_alike(void **unused) {
  (void)unused;
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  lua_register(L, "compare", compare);
  assert_false(luaL_dostring(L,
                             "compare(1, -2.5, math.maxinteger, 1 / 0, '3', nil, true, {}, print, io.stdin)\n"
                             "compare()\n"
                             "coroutine.wrap(function(...) compare(...) end)(7, 'x', 0.25)\n"
                             "pcall(compare, string.byte(('a'):rep(200), 1, -1))"));
  assert_int_equal(numbers_seen, 4 + 2 + 200);
  lua_close(L);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_kind_of_argument_reads_alike)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
