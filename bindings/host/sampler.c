#include "host/sampler.h"

#include "base/text.h"
#include "debug/cost.h"
#include "debug/line_cost.h"
#include "host/report.h"
#include "lua/texts.h"
#include "os/clock.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

// A signal handler uses it, so it stays off the root.
static atomic_int ticks_unplaced;

double sampler_first_delay(void) { return SAMPLER_PERIOD * (1 - fmod(clock_now() * 1e6, 1000) / 1000); }

// The file may hold a save that was undone. Walking the table, unlike a lookup, makes no garbage.
static char *copy_loaded_line(lua_State *L, const Error *place) {
  enum { MOST_BYTES = 200 };
  char *copy = NULL;
  texts_push(L);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    if (!lua_isstring(L, -1) || strcmp(lua_tostring(L, -2), place->file) != 0) continue;
    const char *line = string_find_line(string_skip_bom(lua_tostring(L, -1)), place->line);
    line += strspn(line, " \t");
    copy = string_format("%.*s", (int)fmin((double)strcspn(line, "\r\n"), MOST_BYTES), line);
  }
  lua_pop(L, 1);
  return copy;
}

// No hook fires inside a library call, so its return takes all the ticks that fell in it. Nor does one fire
// amid plain arithmetic, whose ticks must not go to the function that is called next.
static void take_sample(lua_State *L, lua_Debug *event) {
  int ticks = atomic_exchange(&ticks_unplaced, 0);
  sampler_leave(L);
  Error place = {0};
  report_locate_from(L, event->event == LUA_HOOKCALL, &place);
  if (ticks == 0 || place.line == 0) return;
  LineCost *cost = line_cost_add(place.file, place.line, ticks);
  if (!cost->text) cost->text = copy_loaded_line(L, &place);
}

void sampler_tick(lua_State *running) {
  if (!running || !cost_is_in_script()) return;
  ticks_unplaced++;
  if (!lua_gethookmask(running))
    lua_sethook(running, take_sample, LUA_MASKCOUNT | LUA_MASKCALL | LUA_MASKRET, 1);
}

void sampler_leave(lua_State *thread) {
  if (thread && lua_gethook(thread) == take_sample) lua_sethook(thread, NULL, 0, 0);
  ticks_unplaced = 0;
}
