#include "reload/reload.h"

#include "base/log.h"
#include "base/root.h"
#include "host/environment.h"
#include "host/interpreter.h"
#include "host/sources.h"
#include "host/standard.h"
#include "os/clock.h"
#include "reload/late.h"
#include "reload/merge.h"
#include "reload/shader_values.h"
#include "reload/top_level.h"
#include "render/screen.h"
#include "session/app.h"
#include "session/display.h"
#include "session/run.h"
#include "tuning/parameters.h"

// What the last good run of the top level built.
typedef struct {
  Graph *graph;
  uint64_t screen_content_hash;
} Base;

// A save that has been merged, and that its first frame may still undo.
typedef struct {
  Base former;
  Snapshot snapshot; // has no graph unless a save is on trial
  Map predecessors;
  DisplaySettings display;
  RandomState random;
  char *saved; // NULL for a run that a parameter caused
  Text started_over;
  double seconds;
} Trial;

static struct {
  Base base;
  Trial trial;
} reload;
ROOT_STATE(reload, LIFETIME_RUN, NULL)

static void set_base(Base next) {
  reload.base = next;
  late_set_base(reload.base.graph);
}

static Base record_base(lua_State *L) {
  return (Base){snapshot_environment(L, true), screen_canvas()->object.content_hash};
}

bool reload_start(lua_State *L, Fault *fault) {
  reload_close(L);
  shader_values_set_aside();
  shader_values_settle(false);
  parameters_begin_run();
  bool good = top_level_run(L, true, fault);
  parameters_end_run(good ? RUN_REPLACED : RUN_ABANDONED);
  if (!good || app.options->command != COMMAND_RUN) return good;
  shader_values_adopt();
  set_base(record_base(L));
  return true;
}

bool reload_has_state(void) { return reload.base.graph != NULL; }

const Graph *reload_graph(void) { return reload.base.graph; }

bool reload_on_trial(void) { return reload.trial.snapshot.graph != NULL; }

static void merge(Base fresh) {
  reload.trial.snapshot = snapshot_take(reload.base.graph);
  Match match = match_graphs(reload.base.graph, fresh.graph);
  Plan plan = plan_merge(&match, &reload.trial.snapshot);
  Names names = {0};
  shader_values_merge(&plan);
  reload.trial.predecessors = merge_apply(&plan, &names);
  text_add(&reload.trial.started_over, "");
  names_finish(&names, &reload.trial.started_over);
  plan_free(&plan);
  match_free(&match);
  // A screen that is never cleared is kept like a canvas, unless the top level now paints it differently.
  if (fresh.screen_content_hash && fresh.screen_content_hash == reload.base.screen_content_hash &&
      run_has_stepped())
    screen_show_picture_again();
  reload.trial.former = reload.base;
  set_base(fresh);
}

static void undo_side_effects(void) {
  Error ignored;
  display_apply(&reload.trial.display, &ignored);
  standard_restore_random(&reload.trial.random);
  if (run_has_stepped()) screen_show_picture_again();
}

// A whole collection now frees the discarded run's GPU objects before the next save makes more.
static void finish(lua_State *L, bool keep) {
  if (!keep) undo_side_effects();
  shader_values_settle(!keep);
  parameters_end_run(!keep ? RUN_UNDONE : reload.trial.saved ? RUN_REPLACED : RUN_REPEATED);
  lua_gc(L, LUA_GCCOLLECT);
  interpreter_set_reloading(false);
}

bool reload_try(lua_State *L, const char *saved, Fault *fault) {
  double start = clock_now();
  reload.trial.display = *display_settings();
  reload.trial.random = standard_random();
  interpreter_set_reloading(true);
  shader_values_set_aside();
  parameters_begin_run();

  environment_push_current(L);
  bool good = top_level_run(L, false, fault);
  Base fresh = good ? record_base(L) : (Base){0};
  environment_enter(L, -1);
  lua_pop(L, 1);
  if (!good) {
    finish(L, false);
    return false;
  }
  merge(fresh);
  reload.trial.saved = saved ? string_copy(saved) : NULL;
  reload.trial.seconds = clock_now() - start;
  return true;
}

void reload_settle(lua_State *L, bool keep) {
  if (!reload_on_trial()) return;
  double start = clock_now();
  if (!keep) merge_undo(&reload.trial.snapshot, &reload.trial.predecessors);
  graph_free(keep ? reload.trial.former.graph : reload.base.graph);
  snapshot_free(&reload.trial.snapshot);
  map_free(&reload.trial.predecessors);
  if (!keep) set_base(reload.trial.former);
  finish(L, keep);
  if (keep && reload.trial.saved) {
    watch_prune(sources_watch());
    log_info("%s: reloaded in %.1f ms%s", reload.trial.saved,
             (reload.trial.seconds + clock_now() - start) * 1000, reload.trial.started_over.chars);
  }
  free(reload.trial.saved);
  free(reload.trial.started_over.chars);
  memset(&reload.trial, 0, sizeof reload.trial);
}

void reload_close(lua_State *L) {
  reload_settle(L, true);
  graph_free(reload.base.graph);
  set_base((Base){0});
}
