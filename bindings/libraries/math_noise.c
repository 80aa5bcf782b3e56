#include "base/noise.h"
#include "libraries/libraries.h"
#include "lua/args.h"

static int l_noise(lua_State *L) {
  args_at_most(L, 3);
  double x = arg_number(L, 1), y = arg_number_or(L, 2, 0), z = arg_number_or(L, 3, 0);
  lua_pushnumber(L, noise_at(x, y, z));
  return 1;
}

void math_open_noise(lua_State *L) { library_add(L, "math", (luaL_Reg[]){{"noise", l_noise}, {0}}); }
