#include "lua/garbage.h"

#include "assets/assets.h"
#include "base/root.h"
#include "gpu/device.h"
#include "lua/internals.h"

static struct {
  unsigned refusals_before_attempt;
  unsigned refusals, trims; // the counts at the last collection
  size_t least_used;        // the least GPU memory that has been in use since then
  double debt_kib;          // what is left over from the collector's last step
} garbage;
ROOT_STATE(garbage, LIFETIME_RUN, NULL)

static void collect(lua_State *L) {
  lua_gc(L, LUA_GCCOLLECT);
  assets_trim();
  garbage.refusals = gpu_memory_refusals();
  garbage.trims = assets_trims();
  garbage.least_used = gpu_memory_used();
}

// Collecting as the cap draws near leaves room for what a draw allocates, which cannot be tried twice.
void garbage_collect_if_due(lua_State *L) {
  size_t used = gpu_memory_used(), cap = gpu_memory_cap();
  if (used < garbage.least_used) garbage.least_used = used;
  bool is_filling = used > cap / 2 && used - garbage.least_used > cap / 16;
  if (is_filling || garbage.refusals != gpu_memory_refusals() || garbage.trims != assets_trims()) collect(L);
}

// Lua starts a cycle when its own memory has doubled. The charge is scaled so that it does when its memory
// and the objects' have doubled together, or each few new objects would cost a visit to all the others.
void garbage_charge(lua_State *L, size_t gpu_bytes) {
  enum { LEAST_KIB = 16 }; // what the driver keeps for any object
  if (internals_is_finalizing(L)) return;
  double own_kib = lua_gc(L, LUA_GCCOUNT);
  double objects_kib = (double)((gpu_memory_used() >> 10) + LEAST_KIB * objects_alive());
  garbage.debt_kib += (double)((gpu_bytes >> 10) + LEAST_KIB) * own_kib / (own_kib + objects_kib);
  int whole_kib = (int)garbage.debt_kib;
  garbage.debt_kib -= whole_kib;
  if (whole_kib > 0) lua_gc(L, LUA_GCSTEP, whole_kib);
}

void garbage_begin_attempt(void) { garbage.refusals_before_attempt = gpu_memory_refusals(); }

bool garbage_make_room(lua_State *L) {
  if (garbage.refusals_before_attempt == gpu_memory_refusals()) return false;
  collect(L);
  return true;
}
