#include "host/watchdog.h"

#include "debug/cost.h"
#include "host/backtracking.h"
#include "host/sampler.h"
#include "host/tracer.h"
#include "lua/args.h"
#include "lua/internals.h"
#include "lua/internals_calls.h"
#include "lua/library.h"
#include "os/budget.h"
#include "os/signals.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEALTHY, TIMED_OUT, FAILED, LEAVING };
enum { MOST_NESTED_THREADS = 200, MOST_MOVED_AT_ONCE = 1 << 16 };
static const double RECHECK_SECONDS = 0.02;

// Signal handlers use it, so it stays off the root.
static struct {
  double limit;
  bool has_timer;
  lua_State *volatile running;
  atomic_int verdict;
  atomic_bool stopped_pattern;
  int nested_threads;
  char first_stop[256]; // the message names the runaway line, not those that tried to catch it
} watchdog;

static void write_stop(const char *place, bool is_in_call) {
  const char *guess = watchdog.stopped_pattern ? "does this pattern backtrack too much"
                      : is_in_call             ? "is this call, or a loop round it, endless"
                                               : "is this loop endless";
  if (watchdog.verdict == LEAVING)
    snprintf(watchdog.first_stop, sizeof watchdog.first_stop, "%sthe program is leaving", place);
  else
    snprintf(watchdog.first_stop, sizeof watchdog.first_stop,
             "%sstopped after running for %g s in one frame: %s? (--timeout sets the limit)", place,
             watchdog.limit, guess);
}

// `level` is that of the script's own function: 0 in a hook, and 1 in a library call.
static _Noreturn void raise_stop(lua_State *L, int level) {
  if (!watchdog.first_stop[0]) {
    luaL_where(L, level);
    write_stop(lua_tostring(L, -1), level > 0);
  }
  lua_pushstring(L, watchdog.first_stop);
  lua_error(L);
  abort();
}

// It hears of returns only after a pattern has been spoiled, so that it mends that as soon as a pcall ends.
static void stop_script(lua_State *L, lua_Debug *event) {
  backtracking_mend();
  if (watchdog.verdict == HEALTHY)
    lua_sethook(L, NULL, 0, 0); // a coroutine that was stopped in an earlier frame
  else if (event->event == LUA_HOOKCOUNT)
    raise_stop(L, 0);
}

// Setting a hook visits every call on the stack. After a deep recursion that may outlast the timer's
// interval, so it is not done again.
static void hook_running(void) {
  lua_State *thread = watchdog.running;
  if (!thread || watchdog.verdict == HEALTHY) return;
  internals_allow_hooks(thread);
  if (lua_gethook(thread) != stop_script || !internals_was_interrupted(thread))
    internals_interrupt(thread, stop_script);
}

static void on_timer(void) {
  if (watchdog.running && watchdog.verdict == HEALTHY && watchdog.limit > 0 &&
      budget_is_spent(watchdog.limit))
    watchdog.verdict = TIMED_OUT;
  if (watchdog.verdict == HEALTHY) sampler_tick(watchdog.running);
  hook_running();
  if (!watchdog_is_stopping() || !backtracking_stop(watchdog.running)) return;
  watchdog.stopped_pattern = true;
  lua_sethook(watchdog.running, stop_script, LUA_MASKCOUNT | LUA_MASKRET, 1);
}

static void on_exit_request(void) {
  watchdog.verdict = LEAVING;
  hook_running();
}

void watchdog_open(double timeout) {
  watchdog.limit = timeout;
  signals_on_exit_request(on_exit_request);
}

void watchdog_close(void) { signals_on_exit_request(NULL); }

void watchdog_arm(lua_State *thread) {
  watchdog.first_stop[0] = '\0';
  watchdog.verdict = HEALTHY;
  watchdog.stopped_pattern = false;
  budget_start();
  watchdog_follow(thread);
  watchdog.has_timer = cost_is_in_script() || watchdog.limit > 0;
  if (cost_is_in_script())
    signals_start_timer(on_timer, sampler_first_delay(), SAMPLER_PERIOD);
  else if (watchdog.has_timer)
    signals_start_timer(on_timer, watchdog.limit, RECHECK_SECONDS);
}

void watchdog_disarm(void) {
  watchdog_follow(NULL);
  if (watchdog.has_timer) signals_stop_timer();
}

void watchdog_unwind(lua_State *L) {
  on_exit_request();
  raise_message(L, "the program is leaving");
}

void watchdog_fail(lua_State *L, const char *message) {
  if (watchdog.verdict == HEALTHY) {
    luaL_where(L, 1);
    snprintf(watchdog.first_stop, sizeof watchdog.first_stop, "%s%s", lua_tostring(L, -1), message);
    watchdog.verdict = FAILED;
  }
  hook_running();
  raise_stop(L, 1);
}

bool watchdog_is_stopping(void) { return watchdog.verdict != HEALTHY && watchdog.running; }

void watchdog_check(lua_State *L) {
  if (watchdog_is_stopping()) raise_stop(L, 1);
}

const char *watchdog_true_message(void) {
  if (!watchdog.stopped_pattern) return NULL;
  if (!watchdog.first_stop[0]) write_stop("", true);
  return watchdog.first_stop;
}

bool watchdog_unwound(void) { return watchdog.verdict == LEAVING; }

lua_State *watchdog_running(void) { return watchdog.running; }

lua_State *watchdog_follow(lua_State *thread) {
  lua_State *last = watchdog.running;
  if (thread) tracer_attach(thread); // before a tick can give it the sampler's hook
  watchdog.running = thread;
  sampler_leave(last);
  backtracking_mend();
  hook_running();
  return last;
}

// `coroutine.wrap` wipes the status of a thread that fails, so that is noted in the thread's spare bytes.
static bool *crashed_in_wrap(lua_State *thread) { return lua_getextraspace(thread); }

bool watchdog_saw_crash(lua_State *thread) {
  return lua_status(thread) > LUA_YIELD || *crashed_in_wrap(thread);
}

// Calls upvalue 1, which runs the thread at `anchor`, with the hook following it there and back.
static int call_following(lua_State *L, int anchor) {
  lua_State *caller = watchdog.running;
  lua_pushvalue(L, anchor); // keeps the thread alive while the timer may reach for it
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_rotate(L, 1, 2);
  lua_State *thread = lua_tothread(L, 1);
  bool was_alive = lua_status(thread) == LUA_YIELD || lua_gettop(thread) > 0;
  // Before 5.4.5, `coroutine.close` does not count towards Lua's own limit.
  if (watchdog.nested_threads == MOST_NESTED_THREADS) return luaL_error(L, "C stack overflow");
  if (caller) watchdog_follow(thread);
  watchdog.nested_threads++;
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
  watchdog.nested_threads--;
  watchdog_follow(caller);
  if (status == LUA_OK) return lua_gettop(L) - 1;
  *crashed_in_wrap(thread) |= was_alive && thread != L;
  return lua_error(L);
}

static int guarded_resume(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTHREAD);
  return call_following(L, 1);
}

static int call_wrapped(lua_State *L) { return call_following(L, lua_upvalueindex(2)); }

static int guarded_wrap(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  library_call_original(L);
  internals_push_wrapped_thread(L, -1);
  lua_pushcclosure(L, call_wrapped, 2);
  return 1;
}

// Hooks do not fire in a handler that our own hook has called.
static int guarded_handler(lua_State *L) {
  return watchdog.verdict == HEALTHY ? library_call_original(L) : 1;
}

static int finish_xpcall(lua_State *L, int status, lua_KContext context) {
  (void)status, (void)context;
  return lua_gettop(L);
}

static int guarded_xpcall(lua_State *L) {
  luaL_checktype(L, 2, LUA_TFUNCTION);
  lua_pushvalue(L, 2);
  lua_pushcclosure(L, guarded_handler, 1);
  lua_replace(L, 2);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, finish_xpcall);
  return lua_gettop(L);
}

// Hooks do not fire in a finalizer either, but they do in a coroutine that it starts.
static int guarded_finalizer(lua_State *L) {
  lua_State *caller = watchdog.running, *thread = lua_newthread(L);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushvalue(L, 1);
  lua_xmove(L, thread, 2);
  if (!caller) watchdog_arm(thread);
  watchdog_follow(thread);
  int results;
  lua_resume(thread, L, 1, &results);
  watchdog_follow(caller);
  if (!caller) watchdog_disarm();
  return 0;
}

static int guarded_setmetatable(lua_State *L) {
  if (lua_istable(L, 2)) {
    int count = lua_gettop(L);
    lua_pushliteral(L, "__gc");
    if (lua_rawget(L, 2) == LUA_TFUNCTION && lua_tocfunction(L, -1) != guarded_finalizer) {
      lua_pushcclosure(L, guarded_finalizer, 1);
      lua_pushliteral(L, "__gc");
      lua_insert(L, -2);
      lua_rawset(L, 2);
    }
    lua_settop(L, count);
  }
  return library_run_original(L);
}

// Repeating nothing allocates nothing, so the memory cap would never end it.
static int guarded_rep(lua_State *L) {
  size_t length, separator_length;
  luaL_checklstring(L, 1, &length);
  luaL_checkinteger(L, 2);
  luaL_optlstring(L, 3, "", &separator_length);
  if (length + separator_length > 0) return library_run_original(L);
  lua_pushliteral(L, "");
  return 1;
}

// Moving nothing allocates nothing either. A long range goes in slices, from the end that is safe to
// overwrite.
static int guarded_move(lua_State *L) {
  lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3), to = luaL_checkinteger(L, 4);
  lua_Integer span = (lua_Integer)((lua_Unsigned)last - (lua_Unsigned)first);
  if (last < first || span < MOST_MOVED_AT_ONCE || span == LUA_MAXINTEGER || to > LUA_MAXINTEGER - span)
    return library_run_original(L);
  for (lua_Integer left = span + 1; left > 0; watchdog_check(L)) {
    lua_Integer count = left < MOST_MOVED_AT_ONCE ? left : MOST_MOVED_AT_ONCE;
    lua_Integer offset = to > first && to <= last ? left - count : span + 1 - left;
    lua_Integer slice[] = {first + offset, first + offset + (count - 1), to + offset};
    lua_settop(L, 5);
    for (int i = 0; i < 3; i++) {
      lua_pushinteger(L, slice[i]);
      lua_replace(L, 2 + i);
    }
    library_run_original(L);
    left -= count;
  }
  return 1;
}

void watchdog_guard_libraries(lua_State *L) {
  backtracking_open(L);
  library_wrap(L, "table", "move", guarded_move);
  *crashed_in_wrap(L) = false; // each new thread starts with a copy
  library_wrap(L, "coroutine", "resume", guarded_resume);
  library_wrap(L, "coroutine", "close", guarded_resume);
  library_wrap(L, "coroutine", "wrap", guarded_wrap);
  library_wrap(L, "_G", "xpcall", guarded_xpcall);
  library_wrap(L, "string", "rep", guarded_rep);
  library_wrap(L, "_G", "setmetatable", guarded_setmetatable);
}
