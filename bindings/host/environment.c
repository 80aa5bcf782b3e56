#include "host/environment.h"

#include <lauxlib.h>

static const char TEMPLATE_KEY, STRING_METATABLE_KEY, FUNCTIONS_KEY, CURRENT_KEY;

static void list_functions(lua_State *L) {
  lua_newtable(L);
  int set = lua_gettop(L);
  lua_pushglobaltable(L);
  for (lua_pushnil(L); lua_next(L, set + 1); lua_pop(L, 1)) { // _G is among the libraries
    if (!lua_istable(L, -1)) continue;
    for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, set)) lua_pushboolean(L, true);
  }
  lua_pop(L, 1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &FUNCTIONS_KEY);
}

bool environment_is_library_function(lua_State *L, int index) {
  index = lua_absindex(L, index);
  lua_rawgetp(L, LUA_REGISTRYINDEX, &FUNCTIONS_KEY);
  lua_pushvalue(L, index);
  bool found = lua_rawget(L, -2) != LUA_TNIL;
  lua_pop(L, 2);
  return found;
}

void environment_keep_template(lua_State *L) {
  list_functions(L);
  lua_pushglobaltable(L);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &TEMPLATE_KEY);
  lua_pushliteral(L, "");
  lua_getmetatable(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &STRING_METATABLE_KEY);
  lua_pop(L, 1);
}

void environment_push_template(lua_State *L) { lua_rawgetp(L, LUA_REGISTRYINDEX, &TEMPLATE_KEY); }

// Replaces the table on top with a shallow copy.
static void copy_table(lua_State *L) {
  enum { SLOTS_EACH = 8 }; // so few names collide that a call such as gfx.rect finds its function at once
  int count = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) count++;
  lua_createtable(L, 0, SLOTS_EACH * count);
  for (lua_pushnil(L); lua_next(L, -3); lua_rawset(L, -4)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  if (lua_getmetatable(L, -2)) lua_setmetatable(L, -2);
  lua_remove(L, -2);
}

static void copy_libraries(lua_State *L, int globals, int loaded) {
  for (lua_pushnil(L); lua_next(L, globals); lua_pop(L, 1)) {
    if (!lua_istable(L, -1)) continue;
    const char *name = lua_tostring(L, -2);
    if (name[0] == '_')
      lua_copy(L, globals, -1);
    else
      copy_table(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, globals, name);
    lua_pushvalue(L, -1);
    lua_setfield(L, loaded, name);
  }
}

void environment_push_new(lua_State *L) {
  lua_newtable(L);
  int environment = lua_gettop(L), globals = environment + 1, loaded = environment + 2;
  environment_push_template(L);
  copy_table(L);
  lua_newtable(L);
  copy_libraries(L, globals, loaded);

  lua_rawgetp(L, LUA_REGISTRYINDEX, &STRING_METATABLE_KEY);
  copy_table(L);
  lua_getfield(L, globals, "string");
  lua_setfield(L, -2, "__index");
  lua_rawseti(L, environment, ENVIRONMENT_STRING_METATABLE);

  lua_getfield(L, globals, "package");
  lua_newtable(L);
  lua_setfield(L, -2, "preload");
  lua_pushvalue(L, loaded);
  lua_setfield(L, -2, "loaded");
  lua_rawseti(L, environment, ENVIRONMENT_PACKAGE);
  lua_rawseti(L, environment, ENVIRONMENT_LOADED);
  lua_rawseti(L, environment, ENVIRONMENT_GLOBALS);
}

void environment_enter(lua_State *L, int index) {
  lua_pushvalue(L, index);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &CURRENT_KEY);
  environment_push_part(L, ENVIRONMENT_GLOBALS);
  lua_rawseti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
  lua_pushliteral(L, "");
  environment_push_part(L, ENVIRONMENT_STRING_METATABLE);
  lua_setmetatable(L, -2);
  lua_pop(L, 1);
}

void environment_push_current(lua_State *L) { lua_rawgetp(L, LUA_REGISTRYINDEX, &CURRENT_KEY); }

void environment_push_part(lua_State *L, int part) {
  environment_push_current(L);
  lua_rawgeti(L, -1, part);
  lua_remove(L, -2);
}
