#include "reload/top_level.h"

#include "base/hash.h"
#include "base/log.h"
#include "host/environment.h"
#include "host/interpreter.h"
#include "host/sources.h"
#include "host/standard.h"
#include "host/upvalues.h"
#include "lua/uses.h"
#include "outside/outside.h"
#include "reload/late.h"
#include "render/builtins.h"
#include "render/screen.h"
#include "session/display.h"
#include "session/run.h"
#include "sound/playing.h"

static int run_main_file(lua_State *L) {
  if (!sources_load(L, sources_main_path())) return lua_error(L);
  lua_call(L, 0, 0);
  return 0;
}

static int require_again(lua_State *L) {
  environment_push_template(L);
  lua_getfield(L, -1, "require");
  lua_pushvalue(L, 1);
  lua_call(L, 1, 0);
  return 0;
}

// One that cannot run before the first frame is left for the sketch to require anew, unless the fault lies in
// a file that has been saved since the last good run: then it is news.
static bool run_late_modules(lua_State *L, Fault *fault) {
  bool good = true;
  late_push_names(L);
  for (lua_Integer i = 1; good && i <= (lua_Integer)lua_rawlen(L, -1); i++) {
    lua_rawgeti(L, -1, i);
    Moment moment = standard_enter_top_level(L, (lua_Integer)hash_string(0, lua_tostring(L, -1)));
    good = interpreter_call(L, require_again, 1, 0, fault) ||
           (fault->error.message[0] && !watch_saved_since_prune(sources_watch(), fault->error.file));
    standard_leave_top_level(&moment, true);
  }
  lua_pop(L, 1);
  return good;
}

static void warn_of_uncalled_setup(lua_State *L) {
  lua_Debug info;
  environment_push_part(L, ENVIRONMENT_GLOBALS);
  lua_pushliteral(L, "setup");
  if (lua_rawget(L, -2) == LUA_TFUNCTION && !uses_include(L, USE_READ, "setup")) {
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">S", &info);
    log_warning(info.source + 1, info.linedefined,
                "setup() is never called: the top level is the set-up, so move its code there or call it");
  }
  lua_pop(L, 2);
}

bool top_level_run(lua_State *L, TopLevel kind, Fault *fault) {
  run_note_top_level();
  bool first = kind == TOP_LEVEL_FIRST, is_repeated = kind == TOP_LEVEL_REPEATED;
  Frame frame = {.phase = PHASE_TOP_LEVEL,
                 .is_replayed = first ? frame_now()->is_replayed : is_repeated,
                 .is_unseen = first ? frame_now()->is_unseen : is_repeated};
  upvalues_forget();
  environment_push_new(L);
  environment_enter(L, -1);
  lua_pop(L, 1);
  Moment moment = standard_enter_top_level(L, 0);
  frame_enter(&frame);
  screen_begin(first);
  screen_canvas()->object.content_hash = 0;
  display_begin_top_level();
  objects_set_recording(true);
  playing_begin_top_level();
  outside_enter(L);
  bool good = interpreter_call(L, run_main_file, 0, 0, fault) && (first || run_late_modules(L, fault));
  outside_leave(L, good);
  playing_end_top_level(good);
  screen_end(false);
  objects_set_recording(false);
  standard_leave_top_level(&moment, !first);
  if (!good) return false;
  display_end_top_level();
  warn_of_uncalled_setup(L);
  return true;
}
