#include "host/sampler.h"

#include "debug/cost.h"
#include "debug/line_cost.h"
#include "host/report.h"
#include "os/clock.h"

#include <math.h>
#include <stdatomic.h>

// A signal handler uses it, so it stays off the root.
static atomic_int ticks_unplaced;

double sampler_first_delay(void) { return SAMPLER_PERIOD * (1 - fmod(clock_now() * 1e6, 1000) / 1000); }

// No hook fires inside a library call, so its return takes all the ticks that fell in it.
static void take_sample(lua_State *L, lua_Debug *event) {
  (void)event;
  int ticks = atomic_exchange(&ticks_unplaced, 0);
  sampler_leave(L);
  Error place = {0};
  report_locate(L, &place);
  if (ticks > 0 && place.line > 0) line_cost_add(place.file, place.line, ticks);
}

void sampler_tick(lua_State *running) {
  if (!running || !cost_is_in_script()) return;
  ticks_unplaced++;
  if (!lua_gethook(running)) lua_sethook(running, take_sample, LUA_MASKCOUNT | LUA_MASKRET, 1);
}

void sampler_leave(lua_State *thread) {
  if (thread && lua_gethook(thread) == take_sample) lua_sethook(thread, NULL, 0, 0);
  ticks_unplaced = 0;
}
