#include "tracer.h"

#include "base/hash.h"
#include "box.h"
#include "draw/exam.h"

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
    if (object && object->number > seen) exam_new_object(object);
    lua_pop(L, 1);
  }
  seen = objects_made();
}

static void on_return(lua_State *L, lua_Debug *event) {
  if (!examining) {
    lua_sethook(L, NULL, 0, 0);
    return;
  }
  report_new_object(L, event);
  exam_after_call(calling_function, L);
}

void tracer_attach(lua_State *thread) {
  if (examining && !lua_gethook(thread)) lua_sethook(thread, on_return, LUA_MASKRET, 0);
}
