#include "sketch/dry_run.h"

#include "lua/library.h"
#include "session/run.h"

#include <lauxlib.h>
#include <string.h>

static const char TMPFILE_KEY[] = "luster.tmpfile";

static int push_stand_in_file(lua_State *L) {
  run_withhold_effect();
  lua_getfield(L, LUA_REGISTRYINDEX, TMPFILE_KEY);
  lua_call(L, 0, 1);
  return 1;
}

static int l_open(lua_State *L) {
  luaL_checkstring(L, 1);
  return strpbrk(luaL_optstring(L, 2, "r"), "wa+") ? push_stand_in_file(L) : library_call_original(L);
}

static int l_output(lua_State *L) {
  if (lua_isstring(L, 1)) {
    push_stand_in_file(L);
    lua_replace(L, 1);
  }
  return library_call_original(L);
}

static int l_popen(lua_State *L) {
  luaL_checkstring(L, 1);
  return push_stand_in_file(L);
}

static int l_change_file(lua_State *L) {
  luaL_checkstring(L, 1);
  run_withhold_effect();
  lua_pushboolean(L, true);
  return 1;
}

// With no command it only asks whether there is a shell.
static int l_execute(lua_State *L) {
  if (lua_isnoneornil(L, 1)) return library_call_original(L);
  l_change_file(L);
  lua_pushliteral(L, "exit");
  lua_pushinteger(L, 0);
  return 3;
}

// Lua's own creates the file.
static int l_tmpname(lua_State *L) {
  run_withhold_effect();
  lua_pushliteral(L, "trial run's temporary file");
  return 1;
}

void dry_run_open(lua_State *L) {
  lua_getglobal(L, "io");
  lua_getfield(L, -1, "tmpfile");
  lua_setfield(L, LUA_REGISTRYINDEX, TMPFILE_KEY);
  lua_pop(L, 1);
  library_wrap(L, "io", "open", l_open);
  library_wrap(L, "io", "output", l_output);
  library_wrap(L, "os", "execute", l_execute);
  library_add(L, "io", (luaL_Reg[]){{"popen", l_popen}, {0}});
  library_add(
      L, "os",
      (luaL_Reg[]){{"remove", l_change_file}, {"rename", l_change_file}, {"tmpname", l_tmpname}, {0}});
}
