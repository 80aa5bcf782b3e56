#include "reload/merge.h"

#include "graph/access.h"
#include "lua/order.h"
#include "reload/lists.h"
#include "reload/stash.h"

void merge_push_fresh(const Merge *merge, Value value) {
  const Plan *plan = merge->plan;
  if (plan_keeps(plan, value.node))
    access_push_node(plan->snapshot->graph, plan->verdicts[value.node].running);
  else
    access_push(plan->match->fresh, value);
}

// Wherever the running sketch stores a function, or something that starts over, it gets the new one.
void merge_choose_successors(Merge *merge) {
  const Plan *plan = merge->plan;
  for (int i = 0; i < (int)plan->match->fresh->nodes.count; i++) {
    const Verdict *verdict = &plan->verdicts[i];
    if (verdict->fate == FATE_REPLACES && verdict->running == verdict->own)
      merge->exchange.successors[verdict->own] = (Successor){plan->match->fresh, i};
  }
}

static void join_upvalues(const Plan *plan, int function) {
  const Graph *running = plan->snapshot->graph, *fresh = plan->match->fresh;
  EACH_FIELD (upvalue, fresh, function) {
    if (!plan_keeps(plan, upvalue->value.node)) continue;
    int cell = plan->verdicts[upvalue->value.node].running;
    access_push_node(fresh, function);
    access_push_node(running, cell);
    lua_upvaluejoin(fresh->L, -2, (int)upvalue->key.bits, -1, running->nodes.items[cell].upvalue);
    lua_pop(fresh->L, 2);
  }
}

// The new run's own objects must point at the running ones, not at those that are being thrown away.
static void connect_newcomers(const Plan *plan) {
  const Graph *fresh = plan->match->fresh;
  Exchange exchange = exchange_new(fresh);
  ARRAY_EACH (node, plan->order)
    if (plan_keeps(plan, *node))
      exchange.successors[*node] = (Successor){plan->snapshot->graph, plan->verdicts[*node].running};
  for (int i = 0; i < (int)fresh->nodes.count; i++) {
    if (fresh->nodes.items[i].kind == NODE_FUNCTION)
      join_upvalues(plan, i);
    else if (!plan_keeps(plan, i))
      exchange_within(&exchange, i, false);
  }
  exchange_free(&exchange);
}

// A variable that has been switched to something else stays so when what it started on starts over.
static bool was_switched(const Plan *plan, Value old, Value running) {
  return plan->match->old->nodes.items[old.node].references > 1 && plan->at_home[old.node] &&
         !plan_is_untouched(plan, old, running);
}

// A counter that the top level advances keeps the steps that the sketch has added.
static bool push_count(const Merge *merge, uint64_t name, Value old, Value fresh, Value running) {
  long long start;
  if (fresh.form != IS_INTEGER || running.form != IS_INTEGER ||
      (old.form != IS_INTEGER && old.form != IS_NIL) ||
      !edit_keeps_counter(merge->plan->match->edit, name, &start))
    return false;
  lua_pushinteger(
      merge->plan->match->fresh->L,
      (lua_Integer)(running.bits + fresh.bits - (old.form == IS_NIL ? (uint64_t)start : old.bits)));
  return true;
}

// Whether a running value outranks an initial value that has changed.
static bool outranks(const Merge *merge, int holder, const Field *field, Value old, Value running) {
  const Plan *plan = merge->plan;
  if (field->value.form == IS_OBJECT || running.form == IS_NIL || plan_is_untouched(plan, old, running))
    return false;
  const Edit *edit = plan->match->edit;
  uint64_t name = graph_place_name(plan->match->fresh, holder, field);
  // The sketch would have overwritten a new initial value by now, unless the line that did so has gone.
  if (old.form == IS_NIL)
    return syntax_uses(&edit->fresh, name).assignments != 1 || !syntax_uses(&edit->old, name).assignments;
  return merge->resized && (!edit->changes_code || edit_keeps_initial_value(edit, name));
}

void merge_push_value(const Merge *merge, int holder, const Field *field, Value old, Value running) {
  const Plan *plan = merge->plan;
  const Graph *fresh = plan->match->fresh;
  Value value = field->value;
  bool agrees = match_agrees(plan->match, old, value), is_untouched = plan_is_untouched(plan, old, running);
  if (!agrees && !is_untouched &&
      push_count(merge, graph_place_name(fresh, holder, field), old, value, running))
    return;
  if (agrees ? !plan_starts_over(plan, value) || was_switched(plan, old, running)
             : outranks(merge, holder, field, old, running)) {
    exchange_push(&merge->exchange, running);
    return;
  }
  merge_push_fresh(merge, value);
  bool is_same = plan_keeps(plan, value.node) && plan->verdicts[value.node].running == running.node;
  bool is_news = running.form != IS_NIL && !(merge->resized && is_untouched && value.form != IS_OBJECT &&
                                             !plan->match->edit->changes_code);
  if (is_news && !is_same && !(agrees && plan->verdicts[value.node].taken_over))
    names_add(merge->names, STARTED_OVER, fresh, holder, field->key);
}

// `counterpart` is NULL for a new field.
static inline void write_field(const Merge *merge, int node, const Field *field, const Field *counterpart) {
  const Plan *plan = merge->plan;
  if (counterpart && match_agrees(plan->match, counterpart->value, field->value) &&
      !plan_starts_over(plan, field->value))
    return;
  int holder = plan->verdicts[node].running;
  merge_push_fresh(merge, field->key);
  merge_push_value(merge, node, field, counterpart ? counterpart->value : NIL_VALUE,
                   plan_running_value(plan, holder, plan->match->fresh, field->key));
  access_set(plan->snapshot->graph, holder);
}

static void write_changed_fields(const Merge *merge, int node, List list) {
  const Match *match = merge->plan->match;
  EACH_FIELD (field, match->fresh, node) {
    if (list_holds(list, field)) continue;
    const Field *counterpart = match_old_field(match, node, field);
    if (counterpart || map_get(&match->moved_to, place_key(node, field->key)) < 0)
      write_field(merge, node, field, counterpart);
  }
}

// Takes the top level's part out of a table such as a grid's row, and says whether the sketch's is left.
static bool keeps_additions(const Merge *merge, Value old, Value running) {
  const Plan *plan = merge->plan;
  const Graph *base = plan->match->old, *graph = plan->snapshot->graph;
  if (!graph_is_table(base, old) || !plan_is_untouched(plan, old, running) ||
      plan->match->fresh_of[old.node] >= 0 || !graph_is_item(base, old.node) ||
      plan_is_record(plan, base, old.node))
    return false;
  int inherited = 0;
  EACH_FIELD (field, base, old.node)
    inherited += plan_running_value(plan, running.node, base, field->key).form != IS_NIL;
  if (inherited == graph->nodes.items[running.node].count || graph_list(base, old.node).count) return false;
  EACH_FIELD (field, base, old.node) {
    access_push(base, field->key);
    lua_pushnil(base->L);
    access_set(graph, running.node);
  }
  return true;
}

static void remove_deleted_fields(const Merge *merge, int node, List list) {
  const Plan *plan = merge->plan;
  const Match *match = plan->match;
  int old = match->old_of[node], holder = plan->verdicts[node].running;
  EACH_FIELD (field, match->old, old) {
    if (list_holds(list, field) || match_fresh_field(match, old, field)) continue;
    Value running = plan_running_value(plan, holder, match->old, field->key);
    if (keeps_additions(merge, field->value, running)) continue;
    if (map_get(&match->moved_from, place_key(old, field->key)) < 0) stash_drop(merge, old, field, running);
    int successor = field->key.form == IS_OBJECT ? match->fresh_of[field->key.node] : -1;
    if (successor >= 0 && plan->verdicts[successor].fate != FATE_NEW)
      merge_push_fresh(merge, object_value(successor));
    else
      access_push(match->old, field->key);
    lua_pushnil(match->old->L);
    access_set(plan->snapshot->graph, holder);
  }
}

static void write_changed_metatable(const Merge *merge, int node) {
  const Plan *plan = merge->plan;
  const Match *match = plan->match;
  int before = match->old_of[node] < 0 ? -1 : match->old->nodes.items[match->old_of[node]].metatable,
      after = match->fresh->nodes.items[node].metatable;
  if (after < 0 ? before < 0 : before >= 0 && match->old_of[after] == before) return;
  merge_push_fresh(merge, after < 0 ? NIL_VALUE : object_value(after));
  access_set_metatable(plan->snapshot->graph, plan->verdicts[node].running);
}

// Most tables are records with the keys that they had, whose fields can be compared side by side.
static bool has_same_keys(const Match *match, int node) {
  const Node *fresh = &match->fresh->nodes.items[node];
  int old = match->old_of[node];
  if (old < 0 || fresh->has_integer_keys || fresh->count != match->old->nodes.items[old].count) return false;
  const Field *counterpart = graph_fields(match->old, old);
  EACH_FIELD (field, match->fresh, node)
    if (field->key.form == IS_OBJECT || !same_value(field->key, counterpart++->key)) return false;
  return true;
}

static void write_changed_record(const Merge *merge, int node) {
  const Match *match = merge->plan->match;
  const Field *counterpart = graph_fields(match->old, match->old_of[node]);
  EACH_FIELD (field, match->fresh, node) write_field(merge, node, field, counterpart++);
}

static void write_differences(const Merge *merge, int node) {
  const Match *match = merge->plan->match;
  int old = match->old_of[node];
  if (has_same_keys(match, node)) {
    write_changed_record(merge, node);
    write_changed_metatable(merge, node);
    return;
  }
  bool is_sequence = lists_are_sequences(merge->plan, node);
  if (old >= 0) remove_deleted_fields(merge, node, is_sequence ? graph_list(match->old, old) : (List){0});
  write_changed_fields(merge, node, is_sequence ? graph_list(match->fresh, node) : (List){0});
  if (is_sequence) lists_merge(merge, node);
  write_changed_metatable(merge, node);
}

static void push_name(lua_State *L, Span name) {
  lua_pushlstring(L, name.start, (size_t)(name.end - name.start));
}

static void write_move(const Merge *merge, const Move *move) {
  const Plan *plan = merge->plan;
  const Graph *fresh = plan->match->fresh, *graph = plan->snapshot->graph;
  if (plan->match->old_of[move->to.holder] == move->from.holder &&
      fresh->nodes.items[move->to.holder].kind == NODE_CELL)
    return;
  Value running = plan_moved_value(plan, move), old = move->from.field ? move->from.field->value : NIL_VALUE;
  if (!move->from.field) {
    push_name(fresh->L, move->from.name);
    lua_pushnil(fresh->L);
    access_set(graph, plan_running_holder(plan, move->from.holder));
  }
  push_name(fresh->L, move->to.name);
  if (move->to.field)
    merge_push_value(merge, move->to.holder, move->to.field, old, running);
  else
    exchange_push(&merge->exchange, running);
  bool is_kept = plan_keeps(plan, move->to.holder);
  access_set(is_kept ? graph : fresh, is_kept ? plan->verdicts[move->to.holder].running : move->to.holder);
}

static void inherit_places_among_keys(const Exchange *exchange) {
  for (int i = 0; i < (int)exchange->graph->nodes.count; i++) {
    if (!exchange->successors[i].graph) continue;
    exchange_push(exchange, object_value(i));
    access_push_node(exchange->graph, i);
    order_inherit(exchange->graph->L, -2, -1);
    lua_pop(exchange->graph->L, 2);
  }
}

void merge_apply(const Merge *merge) {
  const Plan *plan = merge->plan;
  inherit_places_among_keys(&merge->exchange);
  for (int i = 0; i < (int)plan->snapshot->graph->nodes.count; i++)
    exchange_within(&merge->exchange, i, true);
  connect_newcomers(plan);
  ARRAY_EACH (node, plan->order) {
    NodeKind kind = plan->match->fresh->nodes.items[*node].kind;
    if (plan_keeps(plan, *node) && (kind == NODE_TABLE || kind == NODE_CELL)) write_differences(merge, *node);
  }
  ARRAY_EACH (move, plan->match->moves) write_move(merge, move);
}

// A counterpart that is thrown away was never the sketch's, so its finalizer must not run.
static void disarm_counterpart(const Plan *plan, int node) {
  const Graph *fresh = plan->match->fresh;
  const Node *counterpart = &fresh->nodes.items[node];
  if (counterpart->metatable < 0 || graph_find(plan->snapshot->graph, counterpart->id) >= 0) return;
  lua_pushnil(fresh->L);
  access_set_metatable(fresh, node);
}

void merge_rebind(const Plan *plan) {
  Graph *fresh = plan->match->fresh;
  ARRAY_EACH (node, plan->order) {
    if (!plan_keeps(plan, *node)) continue;
    disarm_counterpart(plan, *node);
    graph_rebind(fresh, *node, &plan->snapshot->graph->nodes.items[plan->verdicts[*node].running]);
  }
  graph_index_again(fresh);
}
