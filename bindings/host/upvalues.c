#include "host/upvalues.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/root.h"
#include "lua/internals.h"

static struct { Map inside_functions; } upvalues;
ROOT_STATE(upvalues, LIFETIME_RUN, upvalues_forget)

static uint64_t upvalue_key(const char *source, const FunctionShape *shape, int n) {
  return hash_bytes(hash_string((uint64_t)n, source), shape, sizeof *shape) | 1;
}

static void note_upvalue(const FunctionShape *function, int upvalue, void *source) {
  *map_slot(&upvalues.inside_functions, upvalue_key(source, function, upvalue)) = 1;
}

static lua_Debug describe(lua_State *L) {
  lua_Debug info;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">Su", &info);
  return info;
}

void upvalues_survey(lua_State *L) {
  internals_visit_private_upvalues(L, note_upvalue, (void *)describe(L).source);
}

bool upvalues_is_private(lua_State *L, int n) {
  lua_Debug info = describe(L);
  FunctionShape shape = {info.linedefined, info.lastlinedefined, info.nparams, info.nups};
  return info.source[0] == '@' &&
         map_get(&upvalues.inside_functions, upvalue_key(info.source, &shape, n)) > 0;
}

void upvalues_forget(void) { map_free(&upvalues.inside_functions); }
