#include "sketch/sketch.h"

#include "assets/assets.h"
#include "assets/streams.h"
#include "base/log.h"
#include "base/root.h"
#include "debug/cost.h"
#include "debug/float_mirror.h"
#include "host/interpreter.h"
#include "host/report.h"
#include "host/sources.h"
#include "host/watchdog.h"
#include "libraries/libraries.h"
#include "lua/args.h"
#include "os/clock.h"
#include "outside/outside.h"
#include "reload/reload.h"
#include "reload/save.h"
#include "render/screen.h"
#include "session/app.h"
#include "session/run.h"
#include "sketch/revisions.h"
#include "sketch/script.h"
#include "sketch/still.h"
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

// Why the top level is run again.
typedef enum {
  CAUSE_FILES,     // they are newer than the running code, or a parameter has moved
  CAUSE_LAST_GOOD, // the files fail, and the sketch has gone back to before the last save that did not
  CAUSE_REPLAY,    // a parameter moved at this moment of a replay, under the code of the time
} Cause;

static struct {
  lua_State *lua;
  // A fault stands while it has a message.
  struct {
    Fault undone;  // the last save
    Fault stopped; // the running code, or a top level that has never run through
  } faults;
  Fault refusal; // of the newest files, when they last failed
  Cause cause;   // of the run that is on trial
  bool retrying; // for a parameter's new value, of which a drag gives one each frame
  bool is_news;  // the user has yet to hear how that run ends
  Error printed; // the last that was printed
} sketch;
ROOT_STATE(sketch, LIFETIME_RUN, NULL)
ROOT_REWOUND_MEMBER(sketch, faults)

static bool stands(const Fault *fault) { return fault->error.message[0]; }

static const char *advice_for_stopped(const char *untuned) {
  return sketch.retrying || parameters_any_changed() ? STOPPED_TUNED : untuned;
}

// One that is not news is printed only if it differs from the last.
static void announce(Fault *fault, const char *advice, bool is_news) {
  if (!stands(fault)) return; // the program is leaving
  Error *error = &fault->error;
  if (!error->file[0]) {
    const char *path = sources_main_path(), *message = error->message;
    if (string_starts_with(message, path) && string_starts_with(message + strlen(path), ": "))
      message += strlen(path) + 2;
    error_at(error, path, 0, "%s", message);
  }
  fault->advice = app.options->command == COMMAND_RUN ? advice : NULL;
  if (is_news || error->line != sketch.printed.line || strcmp(error->message, sketch.printed.message) != 0)
    fault_print(fault);
  sketch.printed = *error;
}

static bool run_from_nothing(void) {
  memset(&sketch.faults, 0, sizeof sketch.faults);
  revisions_note_try();
  bool good = reload_start(sketch.lua, &sketch.faults.stopped);
  if (good) revisions_note_running(REVISION_NEWEST);
  if (good) revisions_judge(sketch.lua, true);
  announce(&sketch.faults.stopped, advice_for_stopped(WAITING), !sketch.retrying);
  return good;
}

static void open_sketch(void) {
  sources_open(app.options->files.items[0]);
  watchdog_open(app.options->timeout);
  sketch.lua = interpreter_open(libraries_open);
  script_open(sketch.lua);
}

// A save that has not been looked for yet is among the files that this reads, and must count as a revision.
static void start(void) {
  revisions_is_behind();
  sketch.retrying = false;
  run_from_nothing();
}

static void stop(void) {
  reload_close(sketch.lua);
  interpreter_close(sketch.lua);
  watchdog_close();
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

// Files that have failed before keep their error, and their trial, until a step shows that they work here.
static bool is_suspect(void) {
  return reload_on_trial() && sketch.cause == CAUSE_FILES && stands(&sketch.faults.undone);
}

static void keep_save(void) {
  if (reload_on_trial() && sketch.cause == CAUSE_FILES && !is_suspect()) revisions_judge(sketch.lua, true);
  reload_settle(sketch.lua, true);
}

static bool try_save(const Save *save, Fault *fault) {
  if (!reload_try(sketch.lua, save, fault)) return false;
  sources_prefer_loaded(true); // the same texts as have just run
  bool good = still_redraw(sketch.lua, run_callbacks, fault);
  sources_prefer_loaded(false);
  if (!good) reload_settle(sketch.lua, false);
  return good;
}

static void fall_back_on_last_good(void) {
  if (!revisions_lags_last_good()) return;
  sketch.cause = CAUSE_LAST_GOOD;
  Fault ignored = {0};
  if (try_save(&(Save){revisions_saved_name(), true, revisions_load_last_good}, &ignored))
    revisions_note_running(REVISION_LAST_GOOD);
}

// Follows the undoing. Another run may be on trial afterwards.
static void note_failed_save(const Fault *fault) {
  if (sketch.cause == CAUSE_LAST_GOOD) return;
  sketch.faults.undone = *fault;
  announce(&sketch.faults.undone, sketch.retrying ? UNDONE_TUNING : UNDONE, sketch.is_news);
  if (sketch.cause == CAUSE_REPLAY) return;
  sketch.refusal = sketch.faults.undone;
  if (!sketch.retrying) revisions_judge(sketch.lua, false);
  fall_back_on_last_good();
}

static void keep_loaded_texts(lua_State *L) { (void)L; }

// `saved` is NULL where it is a parameter that has changed.
static void take_save(const char *saved, bool is_news) {
  sketch.is_news = is_news;
  if (is_news) log_forget_warnings();
  // A sketch that has never finished a frame has nothing worth keeping.
  if (!reload_has_state() || (!run_has_stepped() && stands(&sketch.faults.stopped))) {
    double start = clock_now();
    outside_begin_save();
    bool good = run_from_nothing();
    outside_end_save(good);
    if (good && is_news)
      log_info("%s: reloaded in %.1f ms, from the start", saved, (clock_now() - start) * 1000);
    return;
  }
  sketch.cause = !saved && frame_now()->is_replayed ? CAUSE_REPLAY : CAUSE_FILES;
  if (sketch.cause == CAUSE_REPLAY && !revisions_runs_last_tried()) return; // it failed at the time
  if (sketch.cause == CAUSE_FILES) revisions_note_try();
  bool has_failed = saved && !is_news && revisions_verdict() == VERDICT_BAD;
  Save save = {saved, saved && !is_news && !has_failed, NULL};
  if (sketch.cause == CAUSE_REPLAY) save = (Save){NULL, true, keep_loaded_texts};
  Fault fault = {0};
  if (!try_save(&save, &fault)) {
    note_failed_save(&fault);
    return;
  }
  if (sketch.cause == CAUSE_FILES) revisions_note_running(REVISION_NEWEST);
  sketch.faults.undone = has_failed ? sketch.refusal : (Fault){0};
}

static bool obey(Tuning tuning) {
  sketch.retrying = tuning != TUNED_NOTHING;
  if (tuning == TUNED_TOP_LEVEL || (tuning && (!reload_has_state() || still_is_shown()))) {
    keep_save();
    take_save(NULL, false);
  } else if (tuning) {
    sketch.faults.stopped = (Fault){0};
  }
  return tuning != TUNED_NOTHING;
}

static bool tune(void) { return obey(parameters_take_tuning()); }

static bool reload(const char *saved_asset) {
  bool is_behind = revisions_is_behind();
  if (!is_behind && !saved_asset) return tune();
  if (is_behind && is_suspect()) reload_settle(sketch.lua, false);
  app_note_save();
  float_mirror_start_over();
  Tuning tuning = parameters_take_tuning();
  sketch.retrying = false;
  // A shader or an image may be what the last attempt lacked, or what the top level painted with.
  bool reruns = is_behind || stands(&sketch.faults.undone) || !reload_has_state() ||
                assets_reloaded_ingredient() || still_is_shown();
  if (!reruns && tuning != TUNED_TOP_LEVEL) {
    sketch.faults.stopped = (Fault){0};
    return tuning != TUNED_NOTHING;
  }
  keep_save();
  char *saved = reruns ? string_copy(is_behind ? revisions_saved_name() : saved_asset) : NULL;
  take_save(saved, is_behind ? revisions_verdict() == VERDICT_NONE : reruns && !frame_now()->is_unseen);
  free(saved);
  return true;
}

static bool attempt_frame(Fault *fault) {
  *fault = (Fault){0};
  app_begin_drawing();
  cost_enter_script();
  outside_enter(sketch.lua);
  bool good = interpreter_call(sketch.lua, run_callbacks, 0, 0, fault);
  outside_leave(sketch.lua, good);
  cost_leave_script();
  if (stands(fault)) save_explain(fault);
  if (good) settings_warn_of_unmatched(script_quotes);
  if (good) still_note_frame();
  app_end_drawing(good);
  if (good && frame_now()->phase == PHASE_STEP && streams_suspect_garbage()) interpreter_collect(sketch.lua);
  return good;
}

static bool frame(void) {
  Fault fault;
  while (reload_on_trial()) {
    bool good = attempt_frame(&fault);
    if (stands(&fault)) {
      reload_settle(sketch.lua, false);
      note_failed_save(&fault);
      continue;
    }
    if (is_suspect() && frame_now()->phase == PHASE_STEP) sketch.faults.undone = (Fault){0};
    if (!is_suspect()) keep_save();
    if (good) sketch.faults.stopped = (Fault){0};
    return good;
  }
  reload_settle(sketch.lua, true); // a seek may have left a trial behind
  if (stands(&sketch.faults.stopped)) return false;
  bool good = attempt_frame(&fault);
  announce(&fault, advice_for_stopped(PAUSED), !sketch.retrying && !frame_now()->is_unseen);
  if (stands(&fault)) sketch.faults.stopped = fault;
  return good;
}

static const Fault *standing_fault(size_t index) {
  if (stands(&sketch.faults.undone) && index-- == 0) return &sketch.faults.undone;
  return stands(&sketch.faults.stopped) && index == 0 ? &sketch.faults.stopped : NULL;
}

const Client SKETCH_CLIENT = {.open = open_sketch,
                              .start = start,
                              .stop = stop,
                              .reload = reload,
                              .tune = tune,
                              .is_behind = revisions_is_behind,
                              .frame = frame,
                              .fault = standing_fault,
                              .script = &SKETCH_SCRIPT};
