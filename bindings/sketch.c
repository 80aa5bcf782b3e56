#include "sketch.h"

#include "app/app.h"
#include "app_library.h"
#include "args.h"
#include "base/log.h"
#include "draw/screen.h"
#include "environment.h"
#include "interpreter.h"
#include "lists.h"
#include "report.h"
#include "sources.h"
#include "standard.h"
#include "watchdog.h"

static lua_State *state_of_lua;
static Fault fault;
static bool failed;

static bool call(lua_CFunction entry, int arguments) {
  if (interpreter_call(state_of_lua, entry, arguments, 0, &fault)) return true;
  failed = fault.error.message[0];
  if (failed) fault_print(&fault);
  return false;
}

static int run_main_file(lua_State *L) {
  if (!sources_load(L, sources_main_path())) return lua_error(L);
  lua_call(L, 0, 0);
  return 0;
}

static void run_top_level(void) {
  lua_State *L = state_of_lua;
  failed = false;
  environment_push_new(L);
  environment_enter(L, -1);
  lua_pop(L, 1);
  Moment moment = standard_enter_top_level(L, 0);
  app_library_begin_top_level();
  app_begin_drawing();
  if (call(run_main_file, 0)) app_library_end_top_level();
  screen_end(false);
  standard_leave_top_level(&moment, false);
}

static void start(void) {
  sources_open(app.options->files.items[0]);
  watchdog_open(app.options->timeout);
  state_of_lua = interpreter_open(app.options->max_memory);
  run_top_level();
}

static void stop(void) {
  interpreter_close(state_of_lua);
  watchdog_close();
  sources_close();
  lists_close();
}

static bool reload(const char *saved_asset) {
  if (!watch_changed(sources_watch()) && !(failed && saved_asset)) return false;
  run_top_level();
  return true;
}

static void call_callback(lua_State *L, const char *name, int arguments) {
  lua_pushglobaltable(L);
  lua_pushstring(L, name);
  if (lua_rawget(L, -2) == LUA_TNIL) return;
  report_callback = name;
  lua_pushnumber(L, app.delta);
  lua_pop(L, 1 - arguments);
  lua_call(L, arguments, 0);
}

static int run_callbacks(lua_State *L) {
  if (lua_toboolean(L, 1)) call_callback(L, "update", 1);
  call_callback(L, "draw", 0);
  return 0;
}

static bool frame(bool advance) {
  if (failed) return false;
  app_begin_drawing();
  lua_pushboolean(state_of_lua, advance);
  bool good = call(run_callbacks, 1);
  screen_end(good);
  return good;
}

static int run_code(lua_State *L) {
  const char *code = lua_tostring(L, 1), *expression = lua_pushfstring(L, "return %s", code);
  if (luaL_loadbufferx(L, expression, strlen(expression), "=eval", "t") != LUA_OK &&
      luaL_loadbufferx(L, code, strlen(code), "=eval", "t") != LUA_OK)
    return lua_error(L);
  lua_call(L, 0, 1);
  luaL_tolstring(L, -1, NULL);
  return 1;
}

static bool eval(const char *code, Text *value, Error *error) {
  Fault failure;
  lua_pushstring(state_of_lua, code);
  bool done = interpreter_call(state_of_lua, run_code, 1, 1, &failure);
  screen_end(false);
  if (!done) {
    *error = failure.error;
    return !failure.error.message[0];
  }
  text_add(value, lua_tostring(state_of_lua, -1));
  lua_pop(state_of_lua, 1);
  return true;
}

static const Fault *standing_fault(size_t index) { return failed && index == 0 ? &fault : NULL; }

const Client SKETCH_CLIENT = {start, stop, reload, frame, eval, standing_fault};
