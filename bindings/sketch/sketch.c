#include "sketch/sketch.h"

#include "base/log.h"
#include "debug/cost.h"
#include "debug/float_mirror.h"
#include "host/interpreter.h"
#include "host/pasted.h"
#include "host/report.h"
#include "host/sources.h"
#include "host/watchdog.h"
#include "inspect/browse.h"
#include "inspect/eval.h"
#include "inspect/holders.h"
#include "inspect/outline.h"
#include "libraries/libraries.h"
#include "lua/args.h"
#include "lua/uses.h"
#include "os/clock.h"
#include "reload/reload.h"
#include "render/screen.h"
#include "session/app.h"
#include "tuning/parameters.h"

static const char WAITING[] = "Waiting for a save that mends it.";
static const char UNDONE[] =
    "This save was undone, and the last good code runs on. F5 restarts from the saved files.";
static const char UNDONE_TUNING[] =
    "The top level could not run again for this parameter, so the sketch runs on as it was. Move it back.";
static const char PAUSED[] =
    "The sketch is paused with its state kept. Save to carry on, or press F5 to restart.";
static const char STOPPED_TUNED[] = "If a parameter's value did this, move it back to carry on: F5 keeps it. "
                                    "Otherwise, mend the file and save.";

static lua_State *lua;
// A fault stands while it has a message.
static Fault undone;  // the last save
static Fault stopped; // the running code, or a top level that has never run through
static bool retrying; // for a parameter's new value, of which a drag gives one each frame

static bool stands(const Fault *fault) { return fault->error.message[0]; }

static void announce(Fault *fault, const char *advice) {
  if (!stands(fault)) return; // the program is leaving
  Error *error = &fault->error;
  if (!error->file[0]) {
    const char *path = sources_main_path(), *message = error->message;
    if (string_starts_with(message, path) && string_starts_with(message + strlen(path), ": "))
      message += strlen(path) + 2;
    error_at(error, path, 0, "%s", message);
  }
  if (retrying && advice == UNDONE) advice = UNDONE_TUNING;
  if ((advice == PAUSED || advice == WAITING) && (retrying || parameters_any_changed()))
    advice = STOPPED_TUNED;
  fault->advice = app.options->command == COMMAND_RUN ? advice : NULL;
  static Error printed;
  if (!retrying || error->line != printed.line || strcmp(error->message, printed.message) != 0)
    fault_print(fault);
  printed = *error;
}

static bool run_from_nothing(void) {
  undone = stopped = (Fault){0};
  bool good = reload_start(lua, &stopped);
  announce(&stopped, WAITING);
  return good;
}

static void start(void) {
  retrying = false;
  sources_open(app.options->files.items[0]);
  watchdog_open(app.options->timeout);
  lua = interpreter_open(libraries_open);
  run_from_nothing();
}

static void stop(void) {
  reload_close(lua);
  interpreter_close(lua);
  watchdog_close();
}

// `saved` is NULL where it is a parameter that has changed.
static void take_save(const char *saved) {
  reload_settle(lua, true);
  if (saved) log_forget_warnings();
  // A sketch that has never finished a frame has nothing worth keeping.
  if (!reload_has_state() || (app.frame == 0 && stands(&stopped))) {
    double start = clock_now();
    if (run_from_nothing() && saved)
      log_info("%s: reloaded in %.1f ms, from the start", saved, (clock_now() - start) * 1000);
    return;
  }
  Fault fault = {0};
  undone = reload_try(lua, saved, &fault) ? (Fault){0} : fault;
  announce(&undone, UNDONE);
}

static bool reload(const char *saved_asset) {
  bool source_saved = watch_changed(sources_watch());
  if (source_saved || saved_asset) {
    app.saves++;
    float_mirror_start_over();
  }
  Tuning tuning = parameters_take_tuning();
  retrying = tuning && !source_saved && !saved_asset;
  // A shader or an image may be what the last attempt lacked.
  if (source_saved || (saved_asset && (stands(&undone) || !reload_has_state()))) {
    char *saved = string_copy(source_saved ? watch_last_saved(sources_watch()) : saved_asset);
    take_save(saved);
    free(saved);
    return true;
  }
  if (tuning == TUNED_TOP_LEVEL || (tuning && !reload_has_state()))
    take_save(NULL);
  else if (saved_asset || tuning)
    stopped = (Fault){0};
  return tuning != TUNED_NOTHING;
}

// Pushes the callback unless the sketch has none. A strict-globals metatable has no say in that.
static bool push_callback(lua_State *L, const char *name) {
  lua_pushglobaltable(L);
  lua_pushstring(L, name);
  int type = lua_rawget(L, -2);
  if (type == LUA_TNIL) return false;
  if (type != LUA_TFUNCTION && type != LUA_TTABLE)
    raise_message(L, "'%s' must be a function, but is a %s", name, value_type_name(L, -1));
  report_callback = name;
  return true;
}

static int run_callbacks(lua_State *L) {
  if (lua_toboolean(L, 1) && push_callback(L, "update")) {
    lua_pushnumber(L, app.delta);
    lua_call(L, 1, 0);
  }
  if (push_callback(L, "draw")) lua_call(L, 0, 0);
  return 0;
}

static bool is_quoted(const char *name) { return uses_include(lua, USE_STRING, name); }

static bool attempt_frame(bool advance, Fault *fault) {
  app_begin_drawing();
  lua_pushboolean(lua, advance);
  cost_enter_script();
  bool good = interpreter_call(lua, run_callbacks, 1, 0, fault);
  cost_leave_script();
  screen_end(good);
  if (good) settings_warn_of_unmatched(is_quoted);
  return good;
}

static bool frame(bool advance) {
  if (reload_on_trial()) {
    bool good = attempt_frame(advance, &undone);
    announce(&undone, UNDONE);
    reload_settle(lua, !stands(&undone));
    if (good) stopped = (Fault){0};
    if (!stands(&undone)) return good;
  }
  if (stands(&stopped)) return false;
  bool good = attempt_frame(advance, &stopped);
  announce(&stopped, PAUSED);
  return good;
}

static int run_code(lua_State *L) {
  lua_call(L, 0, 1);
  luaL_tolstring(L, -1, NULL);
  return 1;
}

static bool eval(const char *code, Text *value, Error *error) {
  Fault failure;
  char *source;
  bool compiled = pasted_compile_line(lua, code, "=eval", &source);
  free(source);
  if (!compiled) {
    error_set(error, "%s", lua_tostring(lua, -1));
    lua_pop(lua, 1);
    return false;
  }
  screen_keep_picture();
  report_callback = "a function";
  bool done = interpreter_call(lua, run_code, 1, 1, &failure);
  screen_end(false);
  if (!done) {
    *error = failure.error;
    return !failure.error.message[0];
  }
  text_add(value, lua_tostring(lua, -1));
  lua_pop(lua, 1);
  return true;
}

static const Fault *standing_fault(size_t index) {
  if (stands(&undone) && index-- == 0) return &undone;
  return stands(&stopped) && index == 0 ? &stopped : NULL;
}

static void list_variables(const Map *flipped, Variables *rows) { browse_variables(lua, flipped, rows); }

static void find_textures(TextureHolder report, void *context) { holders_find(lua, report, context); }

static Answer prompt(const char *code) {
  screen_keep_picture();
  Answer answer = prompt_run(lua, code);
  screen_end(false);
  return answer;
}

static void outline(SketchOutline *result) { outline_sketch(lua, result); }

static bool spells_zero_alpha(const char *file, int line) {
  return outline_spells_zero_alpha(lua, file, line);
}

static const Script SCRIPT = {
    interpreter_memory_used, list_variables, find_textures, prompt, {outline, spells_zero_alpha}};

const Client SKETCH_CLIENT = {start, stop, reload, frame, eval, standing_fault, &SCRIPT};
