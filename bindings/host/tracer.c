#include "host/tracer.h"

#include "base/hash.h"
#include "check/check.h"
#include "lua/box.h"

static uint64_t calling_function(void *thread) {
  lua_Debug caller;
  if (!lua_getstack(thread, 1, &caller)) return 0;
  lua_getinfo(thread, "S", &caller);
  return hash_string((uint64_t)caller.linedefined, caller.short_src);
}

static void report_new_object(lua_State *L, lua_Debug *event) {
  static uint64_t seen;
  if (seen == objects_made()) return;
  lua_getinfo(L, "r", event);
  if (event->ntransfer == 1 && lua_getlocal(L, event, event->ftransfer)) {
    const Handle *box = box_test(L, -1);
    const Object *object = box ? box->object : NULL;
    if (object && object->number > seen) check_new_object(object);
    lua_pop(L, 1);
  }
  seen = objects_made();
}

// The function that the script finds under that name in `gfx`, or NULL.
static lua_CFunction find_in_gfx(lua_State *L, const char *name) {
  int top = lua_gettop(L);
  lua_pushglobaltable(L);
  lua_pushliteral(L, "gfx");
  if (lua_rawget(L, -2) == LUA_TTABLE) {
    lua_pushstring(L, name);
    lua_rawget(L, -2);
  }
  lua_CFunction function = lua_tocfunction(L, -1);
  lua_settop(L, top);
  return function;
}

// A translation by 0 changes no state, and yet shows that the view can scroll.
static void report_translate(lua_State *L, lua_Debug *event) {
  static lua_CFunction translate;
  if (!translate) translate = find_in_gfx(L, "translate");
  lua_getinfo(L, "f", event);
  lua_CFunction called = lua_tocfunction(L, -1);
  lua_pop(L, 1);
  if (called && called == translate) check_translate();
}

static void on_return(lua_State *L, lua_Debug *event) {
  if (!checking) {
    lua_sethook(L, NULL, 0, 0);
    return;
  }
  report_translate(L, event);
  report_new_object(L, event);
  check_after_call(calling_function, L);
}

void tracer_attach(lua_State *thread) {
  if (checking && !lua_gethook(thread)) lua_sethook(thread, on_return, LUA_MASKRET, 0);
}
