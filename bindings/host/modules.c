#include "host/modules.h"

#include "base/path.h"
#include "host/environment.h"
#include "host/sources.h"
#include "lua/args.h"
#include "lua/library.h"

// Pushes the module's chunk and its path.
static void push_file_loader(lua_State *L, const char *name, int package) {
  int top = lua_gettop(L);
  if (lua_getfield(L, package, "path") != LUA_TSTRING) raise_message(L, "package.path must be a string");
  const char *file = luaL_gsub(L, name, ".", "/");
  const char *candidates = luaL_gsub(L, lua_tostring(L, top + 1), "?", file);
  while (*candidates) {
    size_t length = strcspn(candidates, ";");
    const char *path = sources_push_path(L, lua_pushlstring(L, candidates, length));
    if (sources_has(L, path)) {
      if (!sources_load(L, path)) lua_error(L);
      lua_replace(L, top + 1);
      lua_replace(L, top + 2);
      lua_settop(L, top + 2);
      return;
    }
    if (!path_root_length(candidates)) watch_missing(sources_watch(), path, SOURCE_MAX_BYTES);
    lua_pop(L, 2);
    candidates += length + (candidates[length] != '\0');
  }
  raise_message(L, MODULE_NOT_FOUND_START "%s' not found: there is no %s.lua, nor any match for package.path",
                name, sources_push_path(L, file));
}

static void push_loader(lua_State *L, const char *name) {
  environment_push_part(L, ENVIRONMENT_PACKAGE);
  int package = lua_gettop(L);
  if (lua_getfield(L, package, "preload") == LUA_TTABLE && lua_getfield(L, -1, name) != LUA_TNIL)
    lua_pushliteral(L, ":preload:");
  else
    push_file_loader(L, name, package);
}

int modules_load(lua_State *L) {
  enum { NAME = 1, LOADED };
  const char *name = lua_tostring(L, NAME);
  lua_settop(L, NAME);
  environment_push_part(L, ENVIRONMENT_LOADED);
  push_loader(L, name);
  lua_insert(L, -2);
  lua_pushvalue(L, NAME);
  lua_pushvalue(L, -3);
  lua_call(L, 2, 1);
  if (lua_isnil(L, -1) && (lua_pop(L, 1), lua_getfield(L, LOADED, name) == LUA_TNIL)) {
    lua_pop(L, 1);
    lua_pushboolean(L, true);
  }
  lua_pushvalue(L, -1);
  lua_setfield(L, LOADED, name);
  lua_insert(L, -2);
  return 2;
}

bool modules_push_loaded(lua_State *L, const char *name) {
  environment_push_part(L, ENVIRONMENT_LOADED);
  lua_getfield(L, -1, name);
  lua_remove(L, -2);
  return lua_toboolean(L, -1);
}

static int l_require(lua_State *L) { return modules_push_loaded(L, arg_string(L, 1)) ? 1 : modules_load(L); }

static int l_loadfile(lua_State *L) {
  bool has_environment = !lua_isnone(L, 3);
  if (!sources_load(L, arg_path(L, 1))) {
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
  }
  if (has_environment) {
    lua_pushvalue(L, 3);
    lua_setupvalue(L, -2, 1);
  }
  return 1;
}

static int l_dofile(lua_State *L) {
  lua_settop(L, 1);
  if (!sources_load(L, arg_path(L, 1))) return lua_error(L);
  lua_call(L, 0, LUA_MULTRET);
  return lua_gettop(L) - 1;
}

void modules_open(lua_State *L) {
  library_add(L, "_G",
              (luaL_Reg[]){{"require", l_require}, {"loadfile", l_loadfile}, {"dofile", l_dofile}, {0}});
  lua_getglobal(L, "package");
  lua_pushliteral(L, "?.lua;?/init.lua;");
  lua_getfield(L, -2, "path"); // not LUA_PATH_DEFAULT, which conda-forge's headers leave unfinished
  lua_concat(L, 2);
  lua_setfield(L, -2, "path");
  static const char *const UNUSED[] = {"cpath", "loadlib", "searchers"}; // a C module cannot be reloaded
  for (size_t i = 0; i < COUNT_OF(UNUSED); i++) {
    lua_pushnil(L);
    lua_setfield(L, -2, UNUSED[i]);
  }
  lua_pop(L, 1);
}
