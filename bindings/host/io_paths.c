#include "host/io_paths.h"

#include "base/memory.h"
#include "host/sources.h"
#include "lua/library.h"
#include "os/originals.h"

// The registry has a table here, with weak keys, from each open file that has not been read yet to its path.
static const char UNREAD_KEY;

static int with_path(lua_State *L) {
  if (lua_type(L, 1) == LUA_TSTRING) arg_path(L, 1);
  return library_run_original(L);
}

static int with_two_paths(lua_State *L) {
  arg_path(L, 2);
  return with_path(L);
}

// Opening a file is not yet reading it, since that is also how a script asks whether the file exists.
static int l_open(lua_State *L) {
  const char *mode = luaL_optstring(L, 2, "r");
  bool can_read_old_contents = mode[0] == 'r' || (mode[0] == 'a' && mode[1] == '+');
  int results = with_path(L);
  if (results > 1 || !can_read_old_contents) return results;
  lua_rawgetp(L, LUA_REGISTRYINDEX, &UNREAD_KEY);
  lua_pushvalue(L, -2);
  lua_pushvalue(L, 1);
  lua_rawset(L, -3);
  lua_pop(L, 1);
  return 1;
}

static int reading_open_file(lua_State *L) {
  int count = lua_gettop(L);
  lua_rawgetp(L, LUA_REGISTRYINDEX, &UNREAD_KEY);
  lua_pushvalue(L, 1);
  if (lua_rawget(L, -2) == LUA_TSTRING) {
    originals_add(lua_tostring(L, -1));
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    lua_rawset(L, count + 1);
  }
  lua_settop(L, count);
  return library_run_original(L);
}

static int reading_path_or_open_file(lua_State *L) {
  if (lua_type(L, 1) == LUA_TSTRING) originals_add(arg_path(L, 1));
  return reading_open_file(L);
}

// The shell changes folder, since Luster's other threads read files by relative paths meanwhile.
static int with_command(lua_State *L) {
  if (lua_isnoneornil(L, 1)) return library_run_original(L);
  int count = lua_gettop(L);
  const char *command = luaL_checkstring(L, 1), *folder = sources_push_path(L, ".");
  lua_pushfstring(L, "cd -P '%s%s' || exit 127; %s", folder[0] == '/' ? "" : "./",
                  luaL_gsub(L, folder, "'", "'\\''"), command);
  lua_replace(L, 1);
  lua_settop(L, count);
  return library_run_original(L);
}

static void wrap_file_methods(lua_State *L) {
  static const char *const READERS[] = {"read", "lines"};
  luaL_getmetatable(L, LUA_FILEHANDLE);
  lua_getfield(L, -1, "__index");
  for (size_t i = 0; i < COUNT_OF(READERS); i++) {
    lua_getfield(L, -1, READERS[i]);
    lua_pushcclosure(L, reading_open_file, 1);
    lua_setfield(L, -2, READERS[i]);
  }
  lua_pop(L, 2);
}

void io_paths_open(lua_State *L) {
  lua_newtable(L);
  lua_newtable(L);
  lua_pushliteral(L, "k");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &UNREAD_KEY);
  wrap_file_methods(L);
  library_wrap(L, "io", "open", l_open);
  library_wrap(L, "io", "lines", reading_path_or_open_file);
  library_wrap(L, "io", "input", reading_path_or_open_file);
  library_wrap(L, "io", "output", with_path);
  library_wrap(L, "io", "popen", with_command);
  library_wrap(L, "os", "execute", with_command);
  library_wrap(L, "os", "remove", with_path);
  library_wrap(L, "os", "rename", with_two_paths);
}
