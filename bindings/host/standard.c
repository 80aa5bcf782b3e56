#include "host/standard.h"

#include "base/root.h"
#include "host/environment.h"
#include "host/stable_sort.h"
#include "lua/args.h"
#include "lua/library.h"
#include "session/app.h"

#include <locale.h>
#include <time.h>

enum { READINGS_A_MILLISECOND = 1000 };

static struct {
  SteadyClock top_level_clock, running_clock;
  time_t start_time;
  RandomState *random_state; // math.random's own, which lives as long as the Lua state
} standard;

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
ROOT_STATE(standard, LIFETIME_RUN, reset_locale)
ROOT_REWOUND(standard)

// It follows app.time, but moves on if it is read over and over, so that a loop which waits for it ends.
static double read_steady_clock(void) {
  double time = frame_now()->time;
  SteadyClock *clock = frame_is_top_level() ? &standard.top_level_clock : &standard.running_clock;
  if (!frame_is_top_level() && (time > clock->seconds || time < clock->set_to))
    *clock = (SteadyClock){time, time, 0};
  if (++clock->readings == READINGS_A_MILLISECOND) {
    clock->readings = 0;
    clock->seconds += 0.001;
  }
  return clock->seconds;
}

static bool time_is_steady(void) { return frame_is_top_level() || !app_has_window(); }

static void push_steady_date(lua_State *L) {
  lua_pushinteger(L, standard.start_time + (time_t)read_steady_clock());
}

// A live run keeps a real stopwatch, window or not, so that a sketch can time itself.
static int l_clock(lua_State *L) {
  if (!frame_is_top_level() && app.options->command == COMMAND_RUN) return library_run_original(L);
  lua_pushnumber(L, read_steady_clock());
  return 1;
}

static int l_time(lua_State *L) {
  if (!time_is_steady() || !lua_isnoneornil(L, 1)) return library_run_original(L);
  push_steady_date(L);
  return 1;
}

// With no argument Lua would seed from the clock, and no run would repeat.
static int l_randomseed(lua_State *L) {
  if (lua_isnone(L, 1)) lua_pushinteger(L, (lua_Integer)standard.random_state->words[1]);
  luaL_checknumber(L, 1);
  return library_call_original(L);
}

void standard_open(lua_State *L) {
  standard.start_time = (time_t)frame_now()->unix_time;
  standard.random_state = (RandomState *)internals_random_state(L);
  library_add(L, "os", (luaL_Reg[]){{"setlocale", l_setlocale}, {0}});
  library_wrap(L, "os", "clock", l_clock);
  library_wrap(L, "os", "time", l_time);
  library_wrap(L, "math", "randomseed", l_randomseed);
  stable_sort_open(L);
}

RandomState standard_random(void) { return *standard.random_state; }

void standard_restore_random(const RandomState *random) { *standard.random_state = *random; }

Moment standard_enter_top_level(lua_State *L, lua_Integer salt) {
  Moment moment = {.clock = standard.top_level_clock, .random = *standard.random_state};
  environment_push_template(L);
  lua_getfield(L, -1, "math");
  lua_getfield(L, -1, "randomseed");
  lua_getupvalue(L, -1, 1);
  lua_pushinteger(L, app.options->seed);
  lua_pushinteger(L, salt);
  lua_call(L, 2, 0);
  lua_pop(L, 3);
  moment.frame = frame_enter_top_level();
  standard.top_level_clock = (SteadyClock){0};
  return moment;
}

void standard_leave_top_level(const Moment *moment, bool restore_random) {
  frame_enter(&moment->frame);
  standard.top_level_clock = moment->clock;
  if (restore_random) *standard.random_state = moment->random;
}
