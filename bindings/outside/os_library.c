#include "outside/os_library.h"

#include "base/root.h"
#include "host/sources.h"
#include "host/standard.h"
#include "host/watchdog.h"
#include "lua/args.h"
#include "lua/library.h"
#include "outside/effects.h"
#include "outside/io_formats.h"
#include "outside/undo.h"
#include "session/app.h"

// These are questions for the journal.
enum { ASK_CLOCK = 2, ASK_TMPNAME = 4 };

// How far a replay's os.clock is behind the real one, for edited code that reads it more often.
static double lag;
ROOT_STATE(lag, LIFETIME_RUN, NULL)

static int l_remove(lua_State *L) {
  const char *path = arg_file_name(L, 1);
  streams_flush();
  return io_push_result(L, world_remove(path), path);
}

static int l_rename(lua_State *L) {
  const char *from = arg_file_name(L, 1), *to = arg_file_name(L, 2);
  streams_flush();
  return io_push_result(L, world_rename(from, to), NULL);
}

// With no command it only asks whether there is a shell.
static int l_execute(lua_State *L) {
  if (lua_isnoneornil(L, 1)) return library_run_original(L);
  const char *command = luaL_checkstring(L, 1);
  streams_flush();
  Target target;
  int64_t result = world_start(command, SHELL_ALONE, &target);
  return result < 0 ? io_push_result(L, result, NULL) : io_push_exit(L, world_close(&target, command));
}

// Lua's os.tmpname also creates the file, so the call is an effect.
static int l_tmpname(lua_State *L) {
  Reply reply;
  if (journal_recall(ASK_TMPNAME, &reply)) {
    lua_pushlstring(L, reply.bytes, reply.size);
  } else if (effects_withhold()) {
    lua_pushliteral(L, "withheld temporary file");
  } else {
    library_run_original(L);
    undo_after_making(lua_tostring(L, -1));
    effects_record(ASK_TMPNAME, (Reply){0, lua_tostring(L, -1), lua_rawlen(L, -1)});
  }
  return 1;
}

static double journaled_reading(double real) {
  union {
    double seconds;
    int64_t bits;
  } reading = {real};
  Reply reply;
  if (journal_recall(ASK_CLOCK, &reply)) {
    reading.bits = reply.number;
    lag = real - reading.seconds;
    return reading.seconds;
  }
  if (!effects_are_done()) return real - lag;
  lag = 0;
  journal_record(ASK_CLOCK, (Reply){.number = reading.bits});
  return real;
}

static int l_clock(lua_State *L) {
  library_call_original(L);
  if (standard_clock_is_real()) lua_pushnumber(L, journaled_reading(lua_tonumber(L, -1)));
  return 1;
}

// A silent print still calls each __tostring, which may change the sketch's state.
static int l_print(lua_State *L) {
  if (!effects_are_silent()) return library_run_original(L);
  for (int i = 1, count = lua_gettop(L); i <= count; i++, lua_pop(L, 1)) luaL_tolstring(L, i, NULL);
  return 0;
}

static int l_warn(lua_State *L) { return effects_are_silent() ? 0 : library_run_original(L); }

void os_library_quit(lua_State *L, const char *function, int exit_status) {
  bool is_saved = frame_is_top_level() && frame_now()->drawing == 0 && undo_is_open();
  if (is_saved)
    watchdog_fail(L, lua_pushfstring(L,
                                     "%s was called by the top level of a save, which may not end the "
                                     "running sketch",
                                     function));
  if (effects_are_done()) app_quit(exit_status);
}

// Its caller expects no return, so where the program may not end, the frame does.
static int l_exit(lua_State *L) {
  os_library_quit(L, "os.exit", lua_isboolean(L, 1) ? !lua_toboolean(L, 1) : (int)luaL_optinteger(L, 1, 0));
  if (!effects_are_done()) watchdog_fail(L, "os.exit was called in a frame that is only being shown again");
  watchdog_unwind(L);
}

void os_library_open(lua_State *L) {
  library_add(L, "os", (luaL_Reg[]){{"remove", l_remove}, {"rename", l_rename}, {"exit", l_exit}, {0}});
  library_wrap(L, "os", "execute", l_execute);
  library_wrap(L, "os", "tmpname", l_tmpname);
  library_wrap(L, "os", "clock", l_clock);
  library_wrap(L, "_G", "print", l_print);
  library_wrap(L, "_G", "warn", l_warn);
}
