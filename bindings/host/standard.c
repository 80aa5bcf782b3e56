#include "host/standard.h"

#include "host/environment.h"
#include "host/sources.h"
#include "host/stable_sort.h"
#include "host/watchdog.h"
#include "lua/args.h"
#include "lua/library.h"
#include "os/clock.h"
#include "os/originals.h"
#include "session/app.h"

#include <locale.h>
#include <time.h>

enum { READINGS_A_MILLISECOND = 1000 };

static bool at_top_level;
static SteadyClock top_level_clock, running_clock;
static time_t start_time;
static RandomState *random_state; // math.random's own, which lives as long as the Lua state

static int with_path(lua_State *L) {
  if (lua_type(L, 1) == LUA_TSTRING) arg_path(L, 1);
  return library_run_original(L);
}

// No output may replace a file that the sketch reads.
static int with_input_path(lua_State *L) {
  if (lua_type(L, 1) == LUA_TSTRING) originals_add(arg_path(L, 1));
  return library_run_original(L);
}

static int l_open(lua_State *L) {
  return luaL_optstring(L, 2, "r")[0] == 'r' ? with_input_path(L) : with_path(L);
}

static int with_two_paths(lua_State *L) {
  arg_path(L, 2);
  return with_path(L);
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

// The C library has one locale for the whole program, and Luster reads and writes numbers and names by it.
// So those two categories stay "C", and "all" means the others.
static int l_setlocale(lua_State *L) {
  static const char *const NAMES[] = {"all", "collate", "monetary", "time", "ctype", "numeric", NULL};
  static const int CATEGORIES[] = {LC_ALL, LC_COLLATE, LC_MONETARY, LC_TIME, LC_CTYPE, LC_NUMERIC};
  const char *wanted = luaL_optstring(L, 1, NULL), *name;
  int category = CATEGORIES[luaL_checkoption(L, 2, "all", NAMES)];
  if (category == LC_ALL)
    name =
        setlocale(LC_COLLATE, wanted) && setlocale(LC_MONETARY, wanted) ? setlocale(LC_TIME, wanted) : NULL;
  else
    name = setlocale(category, category == LC_CTYPE || category == LC_NUMERIC ? NULL : wanted);
  lua_pushstring(L, name);
  return 1;
}

// One sketch's locale must not outlast a restart.
static void reset_locale(void) {
  setlocale(LC_COLLATE, "C");
  setlocale(LC_MONETARY, "C");
  setlocale(LC_TIME, "C");
}

static int l_exit(lua_State *L) {
  app_quit(lua_isboolean(L, 1) ? !lua_toboolean(L, 1) : (int)luaL_optinteger(L, 1, 0));
  watchdog_unwind(L);
}

// It follows app.time, but moves on if it is read over and over, so that a loop which waits for it ends.
static double read_steady_clock(void) {
  SteadyClock *clock = at_top_level ? &top_level_clock : &running_clock;
  if (!at_top_level && (app.time > clock->seconds || app.time < clock->set_to))
    *clock = (SteadyClock){app.time, app.time, 0};
  if (++clock->readings == READINGS_A_MILLISECOND) {
    clock->readings = 0;
    clock->seconds += 0.001;
  }
  return clock->seconds;
}

static bool time_is_steady(void) { return at_top_level || !app_has_window(); }

static void push_steady_date(lua_State *L) { lua_pushinteger(L, start_time + (time_t)read_steady_clock()); }

// A live run keeps a real stopwatch, window or not, so that a sketch can time itself.
static int l_clock(lua_State *L) {
  if (!at_top_level && app.options->command == COMMAND_RUN) return library_run_original(L);
  lua_pushnumber(L, read_steady_clock());
  return 1;
}

static int l_time(lua_State *L) {
  if (!time_is_steady() || !lua_isnoneornil(L, 1)) return library_run_original(L);
  push_steady_date(L);
  return 1;
}

static int l_date(lua_State *L) {
  if (time_is_steady() && lua_isnoneornil(L, 2)) {
    lua_settop(L, 1);
    push_steady_date(L);
  }
  return library_run_original(L);
}

// With no argument Lua would seed from the clock, and no run would repeat.
static int l_randomseed(lua_State *L) {
  if (lua_isnone(L, 1)) lua_pushinteger(L, (lua_Integer)random_state->words[1]);
  luaL_checknumber(L, 1);
  return library_call_original(L);
}

static void find_random_state(lua_State *L) {
  lua_getglobal(L, "math");
  lua_getfield(L, -1, "random");
  lua_getupvalue(L, -1, 1);
  random_state = lua_touserdata(L, -1);
  lua_pop(L, 3);
}

void standard_open(lua_State *L) {
  start_time = app_has_window() ? (time_t)clock_date() : APP_FIXED_DATE;
  running_clock = (SteadyClock){0};
  find_random_state(L);
  reset_locale();
  library_add(L, "os", (luaL_Reg[]){{"setlocale", l_setlocale}, {0}});
  library_wrap(L, "io", "open", l_open);
  library_wrap(L, "io", "lines", with_input_path);
  library_wrap(L, "io", "input", with_input_path);
  library_wrap(L, "io", "output", with_path);
  library_wrap(L, "io", "popen", with_command);
  library_wrap(L, "os", "execute", with_command);
  library_wrap(L, "os", "remove", with_path);
  library_wrap(L, "os", "rename", with_two_paths);
  library_wrap(L, "os", "exit", l_exit);
  library_wrap(L, "os", "clock", l_clock);
  library_wrap(L, "os", "time", l_time);
  library_wrap(L, "os", "date", l_date);
  library_wrap(L, "math", "randomseed", l_randomseed);
  stable_sort_open(L);
}

RandomState standard_random(void) { return *random_state; }

void standard_restore_random(const RandomState *random) { *random_state = *random; }

Moment standard_enter_top_level(lua_State *L, lua_Integer salt) {
  Moment moment = {at_top_level, top_level_clock, *random_state};
  environment_push_template(L);
  lua_getfield(L, -1, "math");
  lua_getfield(L, -1, "randomseed");
  lua_getupvalue(L, -1, 1);
  lua_pushinteger(L, app.options->seed);
  lua_pushinteger(L, salt);
  lua_call(L, 2, 0);
  lua_pop(L, 3);
  at_top_level = true;
  top_level_clock = (SteadyClock){0};
  return moment;
}

void standard_leave_top_level(const Moment *moment, bool restore_random) {
  at_top_level = moment->was_top_level;
  top_level_clock = moment->clock;
  if (restore_random) *random_state = moment->random;
}

bool standard_at_top_level(void) { return at_top_level; }
