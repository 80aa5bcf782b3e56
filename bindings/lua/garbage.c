#include "lua/garbage.h"

#include "assets/assets.h"
#include "base/root.h"
#include "gpu/device.h"
#include "lua/internals.h"

static struct {
  unsigned refusals_before_attempt;
  unsigned refusals, trims; // the counts at the last collection
  size_t least_used;        // the least GPU memory that has been in use since then
  // Only the script's own objects count, so that a replay collects when the first run did.
  struct {
    size_t held_kib;
    double debt_kib; // what is left over from the collector's last step
  } charges;
} garbage;
ROOT_STATE(garbage, LIFETIME_RUN, NULL)
ROOT_REWOUND_MEMBER(garbage, charges)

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
size_t garbage_charge(lua_State *L, size_t gpu_bytes) {
  enum { LEAST_KIB = 16 }; // what the driver keeps for any object
  size_t kib = (gpu_bytes >> 10) + LEAST_KIB;
  garbage.charges.held_kib += kib;
  if (internals_is_finalizing(L)) return kib;
  double own_kib = lua_gc(L, LUA_GCCOUNT);
  garbage.charges.debt_kib += (double)kib * own_kib / (own_kib + (double)garbage.charges.held_kib);
  int whole_kib = (int)garbage.charges.debt_kib;
  garbage.charges.debt_kib -= whole_kib;
  if (whole_kib > 0) lua_gc(L, LUA_GCSTEP, whole_kib);
  return kib;
}

void garbage_refund(size_t charge) { garbage.charges.held_kib -= charge; }

void garbage_begin_attempt(void) { garbage.refusals_before_attempt = gpu_memory_refusals(); }

bool garbage_make_room(lua_State *L) {
  if (garbage.refusals_before_attempt == gpu_memory_refusals()) return false;
  collect(L);
  return true;
}
