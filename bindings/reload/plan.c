#include "reload/plan.h"

#include "graph/access.h"
#include "graph/likeness.h"
#include "host/watchdog.h"
#include "reload/lists.h"

static const Node *fresh_node(const Plan *plan, int index) { return &plan->match->fresh->nodes.items[index]; }

static bool has_crashed(const Graph *graph, int node) {
  if (graph->nodes.items[node].kind != NODE_THREAD) return false;
  access_push_node(graph, node);
  bool crashed = watchdog_saw_crash(lua_tothread(graph->L, -1));
  lua_pop(graph->L, 1);
  return crashed;
}

// A suspended call goes on with the variables that it has, which serves if they have at most been renamed.
static bool captures_others(const Match *match, Value old, Value fresh) {
  if (fresh.form != IS_OBJECT || match->fresh->nodes.items[fresh.node].kind != NODE_FUNCTION) return false;
  EACH_FIELD (upvalue, match->fresh, fresh.node) {
    const Field *former = graph_field(match->old, old.node, upvalue->key);
    if (!former || !(match_agrees(match, former->value, upvalue->value) ||
                     span_equals(graph_cell_name(match->old, former->value.node),
                                 graph_cell_name(match->fresh, upvalue->value.node))))
      return true;
  }
  return false;
}

static bool differs(const Plan *plan, int fresh) {
  const Match *match = plan->match;
  int old = match->old_of[fresh];
  const Node *before = &match->old->nodes.items[old], *after = &match->fresh->nodes.items[fresh];
  if (after->kind == NODE_TABLE || after->kind == NODE_CELL || before->id == after->id) return false;
  if (before->content_hash != after->content_hash) return true;
  // Kept, a coroutine that an error has ended would fail every save, even the one that mends it.
  if (plan->at_home[old] && has_crashed(match->old, old) && !has_crashed(match->fresh, fresh)) return true;
  List old_list = graph_list(match->old, old), list = graph_list(match->fresh, fresh);
  if (old_list.count != list.count) return true;
  for (int i = 0; i < list.count; i++)
    if (!same_value(old_list.items[i].key, list.items[i].key) ||
        !match_agrees(match, old_list.items[i].value, list.items[i].value) ||
        (after->kind == NODE_THREAD && thread_field_is_function(&list.items[i]) &&
         captures_others(match, old_list.items[i].value, list.items[i].value)))
      return true;
  return false;
}

// A closure of C's cannot have a part exchanged.
static bool holds_what_differs(const Plan *plan, int fresh) {
  EACH_FIELD (field, plan->match->fresh, fresh)
    if (plan_starts_over(plan, field->value)) return true;
  return false;
}

static void find_differences(Plan *plan) {
  int count = (int)plan->match->fresh->nodes.count;
  for (int i = 0; i < count; i++) plan->verdicts[i].differs = plan->match->old_of[i] >= 0 && differs(plan, i);
  for (int i = count - 1; i >= 0; i--)
    if (fresh_node(plan, i)->kind == NODE_CLOSURE && plan->match->old_of[i] >= 0)
      plan->verdicts[i].differs |= holds_what_differs(plan, i);
}

int plan_running_holder(const Plan *plan, int old) {
  int fresh = plan->match->fresh_of[old];
  return plan_keeps(plan, fresh) ? plan->verdicts[fresh].running : plan->snapshot->of_base[old];
}

Value plan_running_value(const Plan *plan, int running, const Graph *graph, Value key) {
  if (key.form == IS_OBJECT)
    key = object_value(graph == plan->match->old ? plan->snapshot->of_base[key.node]
                                                 : plan->verdicts[key.node].own);
  const Field *field = graph_field(plan->snapshot->graph, running, key);
  return field ? field->value : NIL_VALUE;
}

Value plan_moved_value(const Plan *plan, const Move *move) {
  return plan_running_value(plan, plan_running_holder(plan, move->from.holder), plan->match->old,
                            move->from.field ? move->from.field->key : name_value(move->from.name));
}

bool plan_is_record(const Plan *plan, const Graph *graph, int node) {
  const Syntax *program = graph == plan->match->old ? &plan->match->edit->old : &plan->match->edit->fresh;
  EACH_FIELD (field, graph, node)
    if (field->key.form == IS_PLAIN && syntax_uses(program, field->key.bits).assignments) return true;
  return false;
}

static void find_those_at_home(Plan *plan) {
  const Graph *old = plan->match->old;
  const Snapshot *snapshot = plan->snapshot;
  for (int i = 0; i < (int)old->nodes.count; i++) {
    if (snapshot->of_base[i] >= 0) plan->is_top_levels[snapshot->of_base[i]] = true;
    if (old->nodes.items[i].kind == NODE_FUNCTION || !old->nodes.items[i].holds_objects) continue;
    List list = graph_list(old, i);
    EACH_FIELD (field, old, i) {
      if (field->value.form != IS_OBJECT ||
          (size_t)snapshot->of_base[field->value.node] >= snapshot->reachable)
        continue;
      plan->at_home[field->value.node] |=
          list_holds(list, field) ||
          plan_is_untouched(plan, field->value,
                            plan_running_value(plan, snapshot->of_base[i], old, field->key));
    }
  }
}

typedef struct {
  Plan *plan;
  ARRAY(int) queue; // every node that has been reached, new ones too
} Walk;

static void reach(Walk *walk, Value value) {
  Plan *plan = walk->plan;
  Verdict *verdict = value.form == IS_OBJECT && value.node >= 0 ? &plan->verdicts[value.node] : NULL;
  if (!verdict || verdict->is_reached) return;
  verdict->is_reached = true;
  ARRAY_PUSH(walk->queue, value.node);
  if (verdict->own < 0) return;
  verdict->fate =
      verdict->differs || fresh_node(plan, value.node)->kind == NODE_FUNCTION ? FATE_REPLACES : FATE_KEPT;
  ARRAY_PUSH(plan->order, value.node);
}

// When a variable is made to start on the function that it had been switched to, the one that it used to
// start on may be gone, and with it the only name of the other. Then the code tells.
static bool is_earlier_self(const Match *match, int old, int fresh) {
  return old >= 0 && match->fresh_of[old] < 0 && code_of(match->old, old) == code_of(match->fresh, fresh);
}

// A variable may hold another object by now. That one stands in, unless the variable has merely been switched
// between objects that have places of their own.
static void follow_variable(Plan *plan, Value old, int fresh, Value held) {
  const Graph *base = plan->match->old, *running = plan->snapshot->graph;
  Verdict *verdict = &plan->verdicts[fresh];
  const Node *counterpart = &base->nodes.items[old.node];
  if (verdict->running != verdict->own || fresh < ENVIRONMENT_NODES || held.form != IS_OBJECT ||
      held.node == verdict->own)
    return;
  if (counterpart->id == fresh_node(plan, fresh)->id) return; // a loaded file is itself, wherever it is held
  if ((counterpart->references > 1 && plan->at_home[old.node]) ||
      running->nodes.items[held.node].kind != counterpart->kind)
    return;
  int held_in_base = graph_find(base, running->nodes.items[held.node].id);
  if (counterpart->kind == NODE_FUNCTION) {
    if (is_earlier_self(plan->match, held_in_base, fresh)) verdict->own = verdict->running = held.node;
    return;
  }
  if (held_in_base < 0 || (held_in_base >= ENVIRONMENT_NODES && !plan->at_home[held_in_base]))
    verdict->running = held.node;
}

// Where the top level now makes a table that the sketch has made for itself, the two become one.
static void graft(Plan *plan, Value fresh, Value held) {
  Verdict *verdict = &plan->verdicts[fresh.node];
  if (verdict->is_reached || verdict->own >= 0 || !graph_is_table(plan->match->fresh, fresh) ||
      !graph_is_table(plan->snapshot->graph, held) || plan->is_top_levels[held.node])
    return;
  verdict->own = verdict->running = held.node;
}

static void follow_place(Walk *walk, Value old, Value fresh, Value held) {
  if (old.form == IS_NIL) graft(walk->plan, fresh, held);
  if (match_agrees(walk->plan->match, old, fresh)) follow_variable(walk->plan, old, fresh.node, held);
  reach(walk, fresh);
}

// A table that has taken the slot of one of the top level's stands in for it.
static void follow_items(Plan *plan, int holder) {
  const Graph *running = plan->snapshot->graph;
  List old = graph_list(plan->match->old, plan->match->old_of[holder]),
       now = graph_list(running, plan->verdicts[holder].running);
  int first = 0;
  if (old.count != now.count) return;
  while (first < old.count && (old.items[first].value.form != IS_OBJECT ||
                               plan_is_untouched(plan, old.items[first].value, now.items[first].value)))
    first++;
  if (first == old.count) return;
  int *positions = lists_locate(plan, holder);
  for (int i = first; i < old.count; i++) {
    Value item = old.items[i].value;
    int fresh = graph_is_table(plan->match->old, item) ? plan->match->fresh_of[item.node] : -1;
    if (fresh >= 0 && !plan->verdicts[fresh].is_reached && positions[i] >= 0 &&
        graph_is_table(running, now.items[positions[i]].value) &&
        (plan->match->old->nodes.items[item.node].references == 1 || !plan->at_home[item.node]))
      plan->verdicts[fresh].running = now.items[positions[i]].value.node;
  }
  free(positions);
}

static void reach_fields(Walk *walk, int holder) {
  Plan *plan = walk->plan;
  const Match *match = plan->match;
  reach(walk, object_value(fresh_node(plan, holder)->metatable));
  if (!fresh_node(plan, holder)->holds_objects) return;
  NodeKind kind = fresh_node(plan, holder)->kind;
  bool is_kept = plan_keeps(plan, holder), has_places = kind == NODE_TABLE || kind == NODE_CELL;
  List list = is_kept && lists_are_sequences(plan, holder) ? graph_list(match->fresh, holder) : (List){0};
  if (list.count && match->old_of[holder] >= 0) follow_items(plan, holder);
  EACH_FIELD (field, match->fresh, holder) {
    reach(walk, field->key);
    if (field->value.form != IS_OBJECT) continue;
    const Field *old = is_kept && !list_holds(list, field) ? match_old_field(match, holder, field) : NULL;
    int move = has_places && !old ? map_get(&match->moved_to, place_key(holder, field->key)) : -1;
    if (move >= 0) old = match->moves.items[move].from.field;
    if (move >= 0)
      follow_place(walk, old ? old->value : NIL_VALUE, field->value,
                   plan_moved_value(plan, &match->moves.items[move]));
    else if (is_kept && has_places && !list_holds(list, field))
      follow_place(walk, old ? old->value : NIL_VALUE, field->value,
                   plan_running_value(plan, plan->verdicts[holder].running, match->fresh, field->key));
    else
      reach(walk, field->value);
  }
}

// State is kept wherever it can be reached, except through a coroutine or an iterator that starts over.
static void reach_everything(Plan *plan) {
  Walk walk = {plan, {0}};
  for (int i = 0; i < ENVIRONMENT_NODES; i++) reach(&walk, object_value(i));
  ARRAY_EACH (cell, plan->match->named_cells) reach(&walk, object_value(*cell));
  for (size_t i = 0; i < walk.queue.count; i++) {
    int holder = walk.queue.items[i];
    NodeKind kind = fresh_node(plan, holder)->kind;
    if (plan_keeps(plan, holder) || (kind != NODE_THREAD && kind != NODE_CLOSURE))
      reach_fields(&walk, holder);
  }
  ARRAY_FREE(walk.queue);
}

Plan plan_merge(const Match *match, const Snapshot *snapshot) {
  size_t count = match->fresh->nodes.count;
  Plan plan = {.match = match, .snapshot = snapshot};
  plan.verdicts = memory_new(count, sizeof *plan.verdicts);
  plan.at_home = memory_new(match->old->nodes.count, sizeof *plan.at_home);
  plan.is_top_levels = memory_new(snapshot->graph->nodes.count, sizeof *plan.is_top_levels);
  for (size_t i = 0; i < count; i++) {
    int old = match->old_of[i], own = old < 0 ? -1 : snapshot->of_base[old];
    bool is_new_code = old >= 0 && fresh_node(&plan, (int)i)->kind == NODE_FUNCTION;
    plan.verdicts[i] = (Verdict){is_new_code ? FATE_REPLACES : FATE_NEW, .own = own, .running = own};
  }
  find_those_at_home(&plan);
  find_differences(&plan);
  reach_everything(&plan);
  return plan;
}

void plan_free(Plan *plan) {
  free(plan->verdicts);
  free(plan->at_home);
  free(plan->is_top_levels);
  ARRAY_FREE(plan->order);
}
