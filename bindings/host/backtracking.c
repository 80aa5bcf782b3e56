#include "host/backtracking.h"

#include "base/memory.h"
#include "lua/internals_calls.h"

#include <stdatomic.h>
#include <string.h>

enum { PATTERN = 2 }; // the argument, or the upvalue of gmatch's iterator

// A signal handler uses it, so it stays off the root.
static struct {
  lua_CFunction matchers[4];
  char *_Atomic suspect, *_Atomic spoiled;
  size_t size;
  char original[1 << 16];
} backtracking;

void backtracking_open(lua_State *L) {
  static const char *const NAMES[] = {"find", "match", "gsub"};
  lua_getglobal(L, "string");
  for (size_t i = 0; i < COUNT_OF(NAMES); i++, lua_pop(L, 1)) {
    lua_getfield(L, -1, NAMES[i]);
    backtracking.matchers[i] = lua_tocfunction(L, -1);
  }
  lua_getfield(L, -1, "gmatch");
  lua_pushliteral(L, "");
  lua_pushliteral(L, "");
  lua_call(L, 2, 1);
  backtracking.matchers[COUNT_OF(NAMES)] = lua_tocfunction(L, -1);
  lua_pop(L, 2);
}

// The watchdog's signal handler overwrites the pattern's bytes in place, until backtracking_mend.
// Wherever the matcher stands in a run of '[', it finds a set that is never closed.
bool backtracking_stop(lua_State *thread) {
  if (backtracking.spoiled) return false;
  char *pattern = NULL;
  size_t size = 0;
  for (size_t i = 0; i < COUNT_OF(backtracking.matchers) && !pattern; i++)
    pattern = internals_string_given_to(thread, backtracking.matchers[i], PATTERN, &size);
  if (atomic_exchange(&backtracking.suspect, pattern) != pattern || !pattern) return false;
  backtracking.size = size < sizeof backtracking.original ? size : sizeof backtracking.original;
  memcpy(backtracking.original, pattern, backtracking.size);
  memset(pattern, '[', backtracking.size);
  backtracking.spoiled = pattern;
  return true;
}

void backtracking_mend(void) {
  if (backtracking.spoiled) memcpy(backtracking.spoiled, backtracking.original, backtracking.size);
  backtracking.spoiled = backtracking.suspect = NULL;
}
