#include "lua/library.h"

#include "lua/internals.h"

void library_add(lua_State *L, const char *name, const luaL_Reg *functions) {
  lua_pushglobaltable(L);
  luaL_getsubtable(L, -1, name);
  luaL_setfuncs(L, functions, 0);
  lua_pop(L, 2);
}

void library_wrap(lua_State *L, const char *library, const char *name, lua_CFunction wrapper) {
  lua_getglobal(L, library);
  lua_getfield(L, -1, name);
  lua_pushcclosure(L, wrapper, 1);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
}

int library_call_original(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  return lua_gettop(L);
}

int library_run_original(lua_State *L) { return internals_run_in_frame(L, lua_upvalueindex(1)); }
