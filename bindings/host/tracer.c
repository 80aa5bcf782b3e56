#include "host/tracer.h"

#include "base/hash.h"
#include "base/root.h"
#include "check/check.h"
#include "lua/box.h"

static struct {
  uint64_t objects_seen;
  lua_CFunction setters[SETS_OTHER];
} tracer;

ROOT_STATE(tracer, LIFETIME_CONTEXT, NULL)

static uint64_t calling_function(void *thread) {
  lua_Debug caller;
  if (!lua_getstack(thread, 1, &caller)) return 0;
  lua_getinfo(thread, "S", &caller);
  return hash_string((uint64_t)caller.linedefined, caller.short_src);
}

static void report_new_object(lua_State *L, lua_Debug *event) {
  if (tracer.objects_seen == objects_made()) return;
  lua_getinfo(L, "r", event);
  if (event->ntransfer == 1 && lua_getlocal(L, event, event->ftransfer)) {
    const Handle *box = box_test(L, -1);
    const Object *object = box ? box->object : NULL;
    if (object && object->number > tracer.objects_seen) check_new_object(object);
    lua_pop(L, 1);
  }
  tracer.objects_seen = objects_made();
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

// A setter that repeats a value changes no state, so only the call itself shows it.
static Setter setter_called(lua_State *L, lua_Debug *event) {
  static const char *const NAMES[SETS_OTHER] = {"color", "canvas", "light", "depth", "blend"};
  lua_getinfo(L, "f", event);
  lua_CFunction called = lua_tocfunction(L, -1);
  lua_pop(L, 1);
  for (Setter setter = 0; called && setter < SETS_OTHER; setter++) {
    if (!tracer.setters[setter]) tracer.setters[setter] = find_in_gfx(L, NAMES[setter]);
    if (tracer.setters[setter] == called) return setter;
  }
  return SETS_OTHER;
}

static void on_return(lua_State *L, lua_Debug *event) {
  if (!check_is_watching()) {
    lua_sethook(L, NULL, 0, 0);
    return;
  }
  report_new_object(L, event);
  check_after_call(setter_called(L, event), calling_function, L);
}

void tracer_attach(lua_State *thread) {
  if (check_is_watching() && !lua_gethook(thread)) lua_sethook(thread, on_return, LUA_MASKRET, 0);
}
