#include "reload/reload.h"

#include "assets/model.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/mending.h"
#include "base/root.h"
#include "host/environment.h"
#include "host/interpreter.h"
#include "host/sources.h"
#include "lua/box.h"
#include "os/clock.h"
#include "outside/outside.h"
#include "reload/base.h"
#include "reload/save.h"
#include "reload/shader_values.h"
#include "reload/top_level.h"
#include "session/app.h"
#include "session/checkpoint.h"
#include "session/display.h"
#include "tuning/parameters.h"

// A save that its first frame may still undo.
typedef struct {
  Checkpoint *before; // NULL where there is none
  char *name;
  bool is_repeated, read_files;
  Text losses; // as in "; started over: a"
  double seconds;
} Trial;

static struct {
  Trial trial;
  uint64_t reported_losses; // a hash, so that each turn of a loop does not print them again
  unsigned trials;
  unsigned trials_run; // as many, unless a restore has left the last one behind
} reload;
ROOT_STATE(reload, LIFETIME_RUN, NULL)
ROOT_REWOUND_MEMBER(reload, trials_run)

bool reload_start(lua_State *L, Fault *fault) {
  reload_close(L);
  outside_start_over();
  shader_values_set_aside();
  shader_values_let_go();
  parameters_begin_run();
  bool good = top_level_run(L, TOP_LEVEL_FIRST, fault);
  parameters_end_run(good ? RUN_REPLACED : RUN_ABANDONED);
  if (!good || (app.options->command != COMMAND_RUN && !app.options->take)) return good;
  shader_values_adopt();
  base_replace(save_record(L));
  return true;
}

bool reload_has_state(void) { return base_graph() != NULL; }

bool reload_on_trial(void) { return reload.trial.before && reload.trials_run == reload.trials; }

static void end_trial(void) {
  checkpoint_free(reload.trial.before);
  free(reload.trial.name);
  free(reload.trial.losses.chars);
  reload.trial = (Trial){0};
  objects_collect();
}

static void undo(void) {
  shader_values_let_go();
  checkpoint_restore(reload.trial.before);
  outside_end_save(false);
  parameters_end_run(RUN_UNDONE);
  end_trial();
}

// The new run's environment is current, and the running one is on top of the stack.
static void merge(lua_State *L) {
  bool was_collecting = lua_gc(L, LUA_GCISRUNNING) == 1;
  lua_gc(L, LUA_GCSTOP);
  Graph *fresh = save_record(L);
  environment_enter(L, -1);
  lua_pop(L, 1);
  bool changes_code = save_merge(fresh, &reload.trial.losses);
  if (was_collecting) lua_gc(L, LUA_GCRESTART);
  if (changes_code) objects_mend(&reload.trial.losses);
  display_add_losses(&reload.trial.losses);
}

bool reload_try(lua_State *L, const Save *save, Fault *fault) {
  reload_settle(L, true);
  double start = clock_now();
  reload.trial = (Trial){.before = checkpoint_take(),
                         .name = save->name ? string_copy(save->name) : NULL,
                         .is_repeated = save->is_repeated,
                         .read_files = !save->choose_texts};
  reload.trials_run = ++reload.trials;
  outside_begin_save();
  interpreter_set_reloading(true);
  models_drop_passing_poses();
  shader_values_set_aside();
  parameters_begin_run();
  if (save->choose_texts) save->choose_texts(L);
  environment_push_current(L);
  sources_prefer_loaded(save->choose_texts != NULL);
  bool good = top_level_run(L, save->is_repeated ? TOP_LEVEL_REPEATED : TOP_LEVEL_NEW, fault);
  sources_prefer_loaded(false);
  if (!good) {
    undo();
    return false;
  }
  merge(L);
  reload.trial.seconds = clock_now() - start;
  return true;
}

static void report(const Trial *trial, double seconds) {
  const char *losses = trial->losses.length ? trial->losses.chars : "";
  uint64_t hash = hash_string(0, losses);
  if (!trial->name || (trial->is_repeated && (!*losses || hash == reload.reported_losses))) return;
  reload.reported_losses = hash;
  log_info("%s: reloaded in %.1f ms%s", trial->name, seconds * 1000, losses);
  if (*losses) app_notify("%s", losses + strlen("; "));
}

// A whole collection frees the GPU objects that either run has no use for, before the next save makes more.
static void keep(lua_State *L) {
  Trial *trial = &reload.trial;
  double start = clock_now();
  parameters_end_run(trial->name ? RUN_REPLACED : RUN_REPEATED);
  checkpoint_free(trial->before);
  trial->before = NULL;
  outside_end_save(true);
  if (boxes_exist() || interpreter_is_near_cap()) interpreter_collect(L);
  interpreter_set_reloading(false);
  if (trial->name && trial->read_files) watch_prune(sources_watch());
  report(trial, trial->seconds + clock_now() - start);
  end_trial();
}

void reload_settle(lua_State *L, bool is_kept) {
  if (reload_on_trial()) {
    is_kept ? keep(L) : undo();
  } else if (reload.trial.before) {
    outside_end_save(true);
    end_trial();
  }
}

void reload_close(lua_State *L) {
  reload_settle(L, true);
  base_replace(NULL);
}
