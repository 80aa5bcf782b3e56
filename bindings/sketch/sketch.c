#include "sketch/sketch.h"

#include "base/log.h"
#include "base/root.h"
#include "debug/cost.h"
#include "debug/float_mirror.h"
#include "host/interpreter.h"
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
#include "session/run.h"
#include "sketch/dry_run.h"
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

static struct {
  lua_State *lua;
  // A fault stands while it has a message.
  Fault undone;  // the last save
  Fault stopped; // the running code, or a top level that has never run through
  bool retrying; // for a parameter's new value, of which a drag gives one each frame
  Error printed; // last
} sketch;
ROOT_STATE(sketch, LIFETIME_RUN, NULL)

static bool stands(const Fault *fault) { return fault->error.message[0]; }

static const char *advice_for_undone(void) { return sketch.retrying ? UNDONE_TUNING : UNDONE; }

static const char *advice_for_stopped(const char *untuned) {
  return sketch.retrying || parameters_any_changed() ? STOPPED_TUNED : untuned;
}

static void announce(Fault *fault, const char *advice) {
  if (!stands(fault)) return; // the program is leaving
  Error *error = &fault->error;
  if (!error->file[0]) {
    const char *path = sources_main_path(), *message = error->message;
    if (string_starts_with(message, path) && string_starts_with(message + strlen(path), ": "))
      message += strlen(path) + 2;
    error_at(error, path, 0, "%s", message);
  }
  fault->advice = app.options->command == COMMAND_RUN ? advice : NULL;
  if (!sketch.retrying || error->line != sketch.printed.line ||
      strcmp(error->message, sketch.printed.message) != 0)
    fault_print(fault);
  sketch.printed = *error;
}

static bool run_from_nothing(void) {
  sketch.undone = sketch.stopped = (Fault){0};
  bool good = reload_start(sketch.lua, &sketch.stopped);
  announce(&sketch.stopped, advice_for_stopped(WAITING));
  return good;
}

static void open_libraries(lua_State *L) {
  libraries_open(L);
  if (app.options->is_trial) dry_run_open(L);
}

static void start(void) {
  sources_open(app.options->files.items[0]);
  watchdog_open(app.options->timeout);
  sketch.lua = interpreter_open(open_libraries);
  run_from_nothing();
}

static void stop(void) {
  reload_close(sketch.lua);
  interpreter_close(sketch.lua);
  watchdog_close();
}

// `saved` is NULL where it is a parameter that has changed.
static void take_save(const char *saved) {
  reload_settle(sketch.lua, true);
  if (saved) log_forget_warnings();
  // A sketch that has never finished a frame has nothing worth keeping.
  if (!reload_has_state() || (!run_has_stepped() && stands(&sketch.stopped))) {
    double start = clock_now();
    if (run_from_nothing() && saved)
      log_info("%s: reloaded in %.1f ms, from the start", saved, (clock_now() - start) * 1000);
    return;
  }
  Fault fault = {0};
  sketch.undone = reload_try(sketch.lua, saved, &fault) ? (Fault){0} : fault;
  announce(&sketch.undone, advice_for_undone());
}

static bool reload(const char *saved_asset) {
  bool source_saved = watch_changed(sources_watch());
  if (source_saved || saved_asset) {
    app_note_save();
    float_mirror_start_over();
  }
  Tuning tuning = parameters_take_tuning();
  sketch.retrying = tuning && !source_saved && !saved_asset;
  // A shader or an image may be what the last attempt lacked.
  if (source_saved || (saved_asset && (stands(&sketch.undone) || !reload_has_state()))) {
    char *saved = string_copy(source_saved ? watch_last_saved(sources_watch()) : saved_asset);
    take_save(saved);
    free(saved);
    return true;
  }
  if (tuning == TUNED_TOP_LEVEL || (tuning && !reload_has_state()))
    take_save(NULL);
  else if (saved_asset || tuning)
    sketch.stopped = (Fault){0};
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
  if (frame_now()->phase == PHASE_STEP && push_callback(L, "update")) {
    lua_pushnumber(L, frame_now()->step);
    lua_call(L, 1, 0);
  }
  if (push_callback(L, "draw")) lua_call(L, 0, 0);
  return 0;
}

static bool is_quoted(const char *name) { return uses_include(sketch.lua, USE_STRING, name); }

static bool attempt_frame(Fault *fault) {
  app_begin_drawing();
  cost_enter_script();
  bool good = interpreter_call(sketch.lua, run_callbacks, 0, 0, fault);
  cost_leave_script();
  screen_end(good);
  if (good) settings_warn_of_unmatched(is_quoted);
  return good;
}

static bool frame(void) {
  if (reload_on_trial()) {
    bool good = attempt_frame(&sketch.undone);
    announce(&sketch.undone, advice_for_undone());
    reload_settle(sketch.lua, !stands(&sketch.undone));
    if (good) sketch.stopped = (Fault){0};
    if (!stands(&sketch.undone)) return good;
  }
  if (stands(&sketch.stopped)) return false;
  bool good = attempt_frame(&sketch.stopped);
  announce(&sketch.stopped, advice_for_stopped(PAUSED));
  return good;
}

static const Fault *standing_fault(size_t index) {
  if (stands(&sketch.undone) && index-- == 0) return &sketch.undone;
  return stands(&sketch.stopped) && index == 0 ? &sketch.stopped : NULL;
}

static void list_variables(const Map *flipped, Variables *rows) {
  browse_variables(sketch.lua, flipped, rows);
}

static void find_textures(TextureHolder report, void *context) { holders_find(sketch.lua, report, context); }

static Answer eval(const char *code, EvalStyle style) { return eval_line(sketch.lua, code, style); }

static void outline(SketchOutline *result) { outline_sketch(sketch.lua, result); }

static bool spells_zero_alpha(const char *file, int line) {
  return outline_spells_zero_alpha(sketch.lua, file, line);
}

static const Script SCRIPT = {
    interpreter_memory_used, list_variables, find_textures, eval, {outline, spells_zero_alpha}};

const Client SKETCH_CLIENT = {start, stop, reload, frame, standing_fault, &SCRIPT};
