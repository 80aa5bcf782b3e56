#include "reload/save.h"

#include "reload/base.h"
#include "reload/merge.h"
#include "reload/shader_values.h"

Graph *save_record(lua_State *L) { return snapshot_environment(L, true); }

void save_merge(Graph *fresh, Text *line) {
  Snapshot snapshot = snapshot_take(base_graph());
  Match match = match_graphs(base_graph(), fresh);
  Plan plan = plan_merge(&match, &snapshot);
  Names names = {0};
  shader_values_merge(&plan);
  Map predecessors = merge_apply(&plan, &names);
  map_free(&predecessors);
  text_add(line, "");
  names_finish(&names, line);
  plan_free(&plan);
  match_free(&match);
  snapshot_free(&snapshot);
  base_replace(fresh);
}

void save_explain(Fault *fault) { (void)fault; }
