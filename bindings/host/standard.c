#include "host/standard.h"

#include "base/memory.h"
#include "base/root.h"
#include "base/text.h"
#include "host/random.h"
#include "host/stable_sort.h"
#include "lua/args.h"
#include "lua/library.h"
#include "session/app.h"

#include <locale.h>
#include <math.h>
#include <string.h>
#include <time.h>

enum { READINGS_A_MILLISECOND = 1000 };

static struct {
  SteadyClock top_level_clock, running_clock;
  time_t start_time;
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

static const int CHANGEABLE[] = {LC_COLLATE, LC_MONETARY, LC_TIME};

// One sketch's locale must not outlast a restart.
static void reset_locale(void) {
  for (size_t i = 0; i < COUNT_OF(CHANGEABLE); i++) setlocale(CHANGEABLE[i], "C");
}

static void *copy_locale(void) { return string_copy(setlocale(LC_ALL, NULL)); }

static void restore_locale(const void *name) {
  if (strcmp(name, setlocale(LC_ALL, NULL)) != 0) setlocale(LC_ALL, name);
}

static const Rewinder LOCALE = {.copy = copy_locale, .restore = restore_locale};
ROOT_REWOUND_BY(LOCALE)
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

// A live run keeps a real stopwatch, window or not, so that a sketch can time itself. A take must agree with
// its export.
bool standard_clock_is_real(void) {
  return !frame_is_top_level() && app.options->command == COMMAND_RUN && !app.options->take;
}

static int l_clock(lua_State *L) {
  if (standard_clock_is_real()) return library_run_original(L);
  lua_pushnumber(L, read_steady_clock());
  return 1;
}

// It is the frame's date, and moves on within the frame as the steady clock does.
static int l_time(lua_State *L) {
  if (!lua_isnoneornil(L, 1)) return library_run_original(L);
  const Frame *now = frame_now();
  double start = frame_is_top_level() ? (double)standard.start_time : now->unix_time;
  lua_pushinteger(L, (lua_Integer)floor(start + (read_steady_clock() - now->time)));
  return 1;
}

// Its second upvalue is `os.time`.
static int l_date(lua_State *L) {
  if (lua_isnoneornil(L, 2)) {
    lua_settop(L, 1);
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_call(L, 0, 1);
  }
  return library_run_original(L);
}

static void wrap_date(lua_State *L) {
  lua_getglobal(L, "os");
  lua_getfield(L, -1, "date");
  lua_getfield(L, -2, "time");
  lua_pushcclosure(L, l_date, 2);
  lua_setfield(L, -2, "date");
  lua_pop(L, 1);
}

void standard_open(lua_State *L) {
  standard.start_time = (time_t)frame_now()->unix_time;
  library_add(L, "os", (luaL_Reg[]){{"setlocale", l_setlocale}, {0}});
  library_wrap(L, "os", "clock", l_clock);
  library_wrap(L, "os", "time", l_time);
  wrap_date(L);
  random_open(L);
  stable_sort_open(L);
}

Moment standard_enter_top_level(lua_State *L, lua_Integer salt) {
  Moment moment = {.clock = standard.top_level_clock};
  random_enter_top_level(L, salt);
  moment.frame = frame_enter_top_level();
  standard.top_level_clock = (SteadyClock){0};
  return moment;
}

void standard_leave_top_level(const Moment *moment, bool restore_random) {
  frame_enter(&moment->frame);
  standard.top_level_clock = moment->clock;
  random_leave_top_level(restore_random);
}
