#include "reload/plan.h"

#include "host/watchdog.h"
#include "reload/access.h"
#include "reload/likeness.h"

static const Node *fresh_node(const Plan *plan, int index) { return &plan->match->fresh->nodes.items[index]; }

static bool has_crashed(const Graph *graph, int node) {
  if (graph->nodes.items[node].kind != NODE_THREAD) return false;
  access_push_node(graph, node);
  bool crashed = watchdog_saw_crash(lua_tothread(graph->L, -1));
  lua_pop(graph->L, 1);
  return crashed;
}

static bool differs(const Plan *plan, int fresh) {
  const Match *match = plan->match;
  int old = match->old_of[fresh];
  const Node *before = &match->old->nodes.items[old], *after = &match->fresh->nodes.items[fresh];
  if (fresh < ENVIRONMENT_NODES || before->id == after->id) return false;
  if (before->content_hash != after->content_hash) return true;
  // Kept, a coroutine that an error has ended would fail every save, even the one that mends it.
  if (plan->at_home[old] && has_crashed(match->old, old) && !has_crashed(match->fresh, fresh)) return true;
  List old_list = graph_list(match->old, old), list = graph_list(match->fresh, fresh);
  if (old_list.count != list.count) return true;
  for (int i = 0; i < list.count; i++)
    if (!same_value(old_list.items[i].key, list.items[i].key) ||
        !match_agrees(match, old_list.items[i].value, list.items[i].value))
      return true;
  return false;
}

// A list of lists counts as one, and a closure of C's cannot have a part exchanged.
static bool holds_what_differs(const Plan *plan, int fresh) {
  NodeKind kind = fresh_node(plan, fresh)->kind;
  List list = graph_list(plan->match->fresh, fresh);
  for (int i = 0; i < list.count; i++) {
    Value item = list.items[i].value;
    if (item.form != IS_OBJECT || !plan->verdicts[item.node].differs) continue;
    if (kind == NODE_CLOSURE || (kind == NODE_TABLE && fresh_node(plan, item.node)->kind == NODE_TABLE))
      return true;
  }
  return false;
}

static void find_differences(Plan *plan) {
  int count = (int)plan->match->fresh->nodes.count;
  bool spreading = false;
  for (int i = 0; i < count; i++) {
    plan->verdicts[i].differs = plan->match->old_of[i] >= 0 && differs(plan, i);
    spreading |= plan->verdicts[i].differs;
  }
  // Items mostly follow their list, but shared ones may lie on either side; so the sweeps alternate.
  for (bool backwards = true; spreading; backwards = !backwards) {
    spreading = false;
    for (int step = ENVIRONMENT_NODES; step < count; step++) {
      int i = backwards ? count - 1 + ENVIRONMENT_NODES - step : step;
      if (plan->verdicts[i].differs || plan->match->old_of[i] < 0 || !holds_what_differs(plan, i)) continue;
      plan->verdicts[i].differs = spreading = true;
    }
  }
}

// Pops a key, and returns the identity of what a node holds under it now.
static const void *held_now(const Graph *graph, int node) {
  access_get(graph, node);
  const void *id = lua_topointer(graph->L, -1);
  lua_pop(graph->L, 1);
  return id;
}

static void find_those_at_home(Plan *plan) {
  const Graph *old = plan->match->old;
  for (int i = 0; i < (int)old->nodes.count; i++) {
    if (old->nodes.items[i].kind == NODE_FUNCTION) continue;
    List list = graph_list(old, i);
    EACH_FIELD (field, old, i) {
      if (field->value.form != IS_OBJECT) continue;
      const void *id = old->nodes.items[field->value.node].id;
      if ((size_t)graph_find(plan->snapshot->graph, id) >= plan->snapshot->reachable) continue;
      if (!list_holds(list, field)) access_push(old, field->key);
      plan->at_home[field->value.node] |= list_holds(list, field) || held_now(old, i) == id;
    }
  }
}

static void reach(Plan *plan, int fresh, int holder, const Field *place) {
  Verdict *verdict = &plan->verdicts[fresh];
  if (verdict->holder >= 0 || verdict->fate == FATE_KEPT) return;
  bool replaces = verdict->differs || fresh_node(plan, fresh)->kind == NODE_FUNCTION;
  verdict->fate = replaces ? FATE_REPLACES : FATE_KEPT;
  verdict->holder = holder;
  verdict->place = place;
  ARRAY_PUSH(plan->order, fresh);
}

// When a variable is made to start on the function that it had been switched to, the one that it used to
// start on may be gone, and with it the only name of the other. Then the code tells.
static bool is_earlier_self(const Match *match, int old, int fresh) {
  return old >= 0 && match->fresh_of[old] < 0 && code_of(match->old, old) == code_of(match->fresh, fresh);
}

// A variable may hold another object by now. That one stands in, unless the variable has merely been switched
// between objects that have places of their own.
static void follow_variable(Plan *plan, int holder, const Field *old_field, int fresh) {
  const Graph *old = plan->match->old, *running = plan->snapshot->graph;
  Verdict *verdict = &plan->verdicts[fresh];
  const Node *counterpart = &old->nodes.items[old_field->value.node];
  if (verdict->running != verdict->own || fresh < ENVIRONMENT_NODES) return;
  if (counterpart->id == fresh_node(plan, fresh)->id) return; // a loaded file is itself, wherever it is held
  if (counterpart->references > 1 && plan->at_home[old_field->value.node]) return;
  access_push(old, old_field->key);
  const void *id = held_now(running, plan->verdicts[holder].running);
  int held = graph_find(running, id), held_in_base = graph_find(old, id);
  if (!id || held < 0 || running->nodes.items[held].kind != counterpart->kind) return;
  if (counterpart->kind == NODE_FUNCTION) {
    if (is_earlier_self(plan->match, held_in_base, fresh)) verdict->own = verdict->running = held;
    return;
  }
  if (held_in_base < 0 || (held_in_base >= ENVIRONMENT_NODES && !plan->at_home[held_in_base]))
    verdict->running = held;
}

static void reach_fields(Plan *plan, int holder) {
  const Match *match = plan->match;
  List list = graph_list(match->fresh, holder);
  EACH_FIELD (field, match->fresh, holder) {
    if (field->key.form != IS_OBJECT && field->value.form != IS_OBJECT) continue;
    const Field *counterpart = match_old_field(match, holder, field);
    if (!counterpart) continue;
    if (field->key.form == IS_OBJECT) reach(plan, field->key.node, holder, field);
    if (field->value.form != IS_OBJECT || !match_agrees(match, counterpart->value, field->value)) continue;
    reach(plan, field->value.node, holder, field);
    if (!list_holds(list, field)) follow_variable(plan, holder, counterpart, field->value.node);
  }
  int metatable = fresh_node(plan, holder)->metatable;
  if (metatable >= 0 && match->old_of[metatable] >= 0) reach(plan, metatable, holder, NULL);
}

// State is kept where it can be reached without passing through anything that starts over.
static void reach_everything(Plan *plan) {
  const Match *match = plan->match;
  for (int i = 0; i < ENVIRONMENT_NODES; i++) reach(plan, i, -1, NULL);
  ARRAY_EACH (cell, match->named_cells) reach(plan, *cell, -1, NULL);
  for (size_t i = 0; i < plan->order.count; i++) {
    int holder = plan->order.items[i];
    if (plan->verdicts[holder].fate == FATE_KEPT) reach_fields(plan, holder);
    if (fresh_node(plan, holder)->kind != NODE_FUNCTION) continue;
    EACH_FIELD (upvalue, match->fresh, holder)
      if (match->old_of[upvalue->value.node] >= 0) reach(plan, upvalue->value.node, holder, NULL);
  }
}

Plan plan_merge(const Match *match, const Snapshot *snapshot) {
  size_t count = match->fresh->nodes.count;
  Plan plan = {.match = match, .snapshot = snapshot};
  plan.verdicts = memory_new(count, sizeof *plan.verdicts);
  plan.at_home = memory_new(match->old->nodes.count, sizeof *plan.at_home);
  for (size_t i = 0; i < count; i++) {
    int old = match->old_of[i],
        own = old < 0 ? -1 : graph_find(snapshot->graph, match->old->nodes.items[old].id);
    bool is_new_code = old >= 0 && fresh_node(&plan, (int)i)->kind == NODE_FUNCTION;
    plan.verdicts[i] = (Verdict){is_new_code ? FATE_REPLACES : FATE_NEW, false, false, own, own, -1, NULL};
  }
  find_those_at_home(&plan);
  find_differences(&plan);
  reach_everything(&plan);
  return plan;
}

void plan_free(Plan *plan) {
  free(plan->verdicts);
  free(plan->at_home);
  ARRAY_FREE(plan->order);
}
