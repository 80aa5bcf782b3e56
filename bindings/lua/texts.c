#include "lua/texts.h"

#include "lua/internals.h"

#include <lauxlib.h>

void texts_push(lua_State *L) { luaL_getsubtable(L, LUA_REGISTRYINDEX, "luster.sources"); }

const char *texts_find_path(lua_State *L, const char *short_name) {
  const char *found = NULL;
  texts_push(L);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
    if (internals_names_file(short_name, lua_tostring(L, -2))) found = lua_tostring(L, -2);
  lua_pop(L, 1);
  return found;
}
