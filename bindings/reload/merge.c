#include "reload/merge.h"

#include "reload/access.h"

static bool is_kept(const Plan *plan, int fresh) {
  return fresh >= 0 && plan->verdicts[fresh].fate == FATE_KEPT;
}

// Pushes what a value of the new run is in the running sketch.
static void push_outcome(const Plan *plan, Value value) {
  if (is_kept(plan, value.node))
    access_push_node(plan->snapshot->graph, plan->verdicts[value.node].running);
  else
    access_push(plan->match->fresh, value);
}

// Says which objects of a graph are to give way to others, and pushes those.
typedef struct {
  const Graph *graph;
  const Graph *source;
  int *successor; // a node of `source` for each node of `graph`, or -1
} Exchange;

static bool gives_way(const Exchange *exchange, Value value) {
  return value.node >= 0 && exchange->successor[value.node] >= 0;
}

static void push_exchanged(const Exchange *exchange, Value value) {
  if (gives_way(exchange, value))
    access_push_node(exchange->source, exchange->successor[value.node]);
  else
    access_push(exchange->graph, value);
}

static void exchange_within(const Exchange *exchange, int node, bool spare_loops) {
  const Graph *graph = exchange->graph;
  const Node *holder = &graph->nodes.items[node];
  EACH_FIELD (field, graph, node) {
    bool moves = gives_way(exchange, field->key);
    if (!moves && !gives_way(exchange, field->value)) continue;
    if (spare_loops && holder->kind == NODE_THREAD && (lua_Integer)field->key.bits < 0) continue;
    if (moves) {
      access_push(graph, field->key);
      lua_pushnil(graph->L);
      access_set(graph, node);
    }
    push_exchanged(exchange, field->key);
    push_exchanged(exchange, field->value);
    access_set(graph, node);
  }
  if (!gives_way(exchange, object_value(holder->metatable))) return;
  push_exchanged(exchange, object_value(holder->metatable));
  access_set_metatable(graph, node);
}

// Wherever the running sketch stores a function, or something that starts over, it gets the new one.
static Map replace_everywhere(const Plan *plan) {
  const Graph *running = plan->snapshot->graph, *fresh = plan->match->fresh;
  Exchange exchange = {running, fresh, graph_new_indices(running)};
  Map predecessors = {0};
  for (int i = 0; i < (int)fresh->nodes.count; i++) {
    const Verdict *verdict = &plan->verdicts[i];
    if (verdict->fate != FATE_REPLACES || verdict->running != verdict->own) continue;
    exchange.successor[verdict->own] = i;
    *map_slot(&predecessors, (uintptr_t)fresh->nodes.items[i].id) = verdict->own;
  }
  for (int i = 0; i < (int)running->nodes.count; i++) exchange_within(&exchange, i, true);
  free(exchange.successor);
  return predecessors;
}

static void join_upvalues(const Plan *plan, int function) {
  const Graph *running = plan->snapshot->graph, *fresh = plan->match->fresh;
  EACH_FIELD (upvalue, fresh, function) {
    if (!is_kept(plan, upvalue->value.node)) continue;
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
  Exchange exchange = {fresh, plan->snapshot->graph, graph_new_indices(fresh)};
  ARRAY_EACH (node, plan->order)
    if (is_kept(plan, *node)) exchange.successor[*node] = plan->verdicts[*node].running;
  for (int i = 0; i < (int)fresh->nodes.count; i++) {
    if (fresh->nodes.items[i].kind == NODE_FUNCTION)
      join_upvalues(plan, i);
    else if (!is_kept(plan, i))
      exchange_within(&exchange, i, false);
  }
  free(exchange.successor);
}

// A variable that has been switched to something else stays so when what it started on starts over.
static bool was_switched(const Plan *plan, int holder, const Field *field) {
  const Match *match = plan->match;
  int old = match->old_of[field->value.node];
  if (match->old->nodes.items[old].references == 1 || !plan->at_home[old]) return false;
  push_outcome(plan, field->key);
  access_get(plan->snapshot->graph, plan->verdicts[holder].running);
  bool switched = lua_topointer(match->fresh->L, -1) != match->fresh->nodes.items[field->value.node].id;
  lua_pop(match->fresh->L, 1);
  return switched;
}

static bool starts_over(const Plan *plan, Value value) {
  return value.form == IS_OBJECT && plan->verdicts[value.node].differs;
}

static void write_changed_fields(const Plan *plan, int node, Names *started_over) {
  const Match *match = plan->match;
  List list = graph_list(match->fresh, node);
  EACH_FIELD (field, match->fresh, node) {
    const Field *counterpart = match_old_field(match, node, field);
    bool agrees = counterpart && match_agrees(match, counterpart->value, field->value);
    if (agrees &&
        (!starts_over(plan, field->value) || (!list_holds(list, field) && was_switched(plan, node, field))))
      continue;
    if (counterpart && !(agrees && plan->verdicts[field->value.node].taken_over))
      names_add(started_over, plan, node, field);
    if (agrees && list_holds(list, field)) continue; // it has been replaced, wherever it has moved to
    push_outcome(plan, field->key);
    push_outcome(plan, field->value);
    access_set(plan->snapshot->graph, plan->verdicts[node].running);
  }
}

static void remove_deleted_fields(const Plan *plan, int node) {
  const Match *match = plan->match;
  int old = match->old_of[node];
  EACH_FIELD (field, match->old, old) {
    if (match_fresh_field(match, old, field)) continue;
    int successor = field->key.form == IS_OBJECT ? match->fresh_of[field->key.node] : -1;
    if (successor >= 0 && plan->verdicts[successor].fate != FATE_NEW)
      push_outcome(plan, object_value(successor));
    else
      access_push(match->old, field->key);
    lua_pushnil(match->old->L);
    access_set(plan->snapshot->graph, plan->verdicts[node].running);
  }
}

static void write_changed_metatable(const Plan *plan, int node) {
  const Match *match = plan->match;
  int before = match->old->nodes.items[match->old_of[node]].metatable,
      after = match->fresh->nodes.items[node].metatable;
  if (after < 0 ? before < 0 : before >= 0 && match->old_of[after] == before) return;
  push_outcome(plan, after < 0 ? (Value){0, -1, IS_NIL} : object_value(after));
  access_set_metatable(plan->snapshot->graph, plan->verdicts[node].running);
}

// A counterpart that is thrown away was never the sketch's, so its finalizer must not run.
static void disarm_counterpart(const Plan *plan, int node) {
  const Graph *fresh = plan->match->fresh;
  const Node *counterpart = &fresh->nodes.items[node];
  if (counterpart->metatable < 0 || graph_find(plan->snapshot->graph, counterpart->id) >= 0) return;
  lua_pushnil(fresh->L);
  access_set_metatable(fresh, node);
}

static void become_base(const Plan *plan, int node) {
  Graph *fresh = plan->match->fresh;
  disarm_counterpart(plan, node);
  if (fresh->nodes.items[node].kind == NODE_CELL)
    access_push_node(fresh, node); // its function has been joined to the running cell
  else
    push_outcome(plan, object_value(node));
  graph_rebind(fresh, node);
}

Map merge_apply(const Plan *plan, Names *started_over) {
  Map predecessors = replace_everywhere(plan);
  connect_newcomers(plan);
  ARRAY_EACH (node, plan->order) {
    NodeKind kind = plan->match->fresh->nodes.items[*node].kind;
    if (!is_kept(plan, *node) || (kind != NODE_TABLE && kind != NODE_CELL)) continue;
    remove_deleted_fields(plan, *node);
    write_changed_fields(plan, *node, started_over);
    write_changed_metatable(plan, *node);
  }
  ARRAY_EACH (node, plan->order)
    if (is_kept(plan, *node)) become_base(plan, *node);
  return predecessors;
}

void merge_undo(const Snapshot *snapshot, const Map *predecessors) {
  snapshot_restore(snapshot);
  const Graph *before = snapshot->graph;
  Graph *now = graph_new(before->L, false);
  for (int i = 0; i < (int)before->nodes.count; i++) {
    if (before->nodes.items[i].kind != NODE_THREAD) continue;
    access_push_node(before, i);
    graph_take(now, false);
  }
  graph_scan(now);
  Exchange exchange = {now, before, graph_new_indices(now)};
  for (size_t i = 0; i < now->nodes.count; i++)
    exchange.successor[i] = map_get(predecessors, (uintptr_t)now->nodes.items[i].id);
  for (int i = 0; i < (int)now->nodes.count; i++) exchange_within(&exchange, i, true);
  free(exchange.successor);
  graph_free(now);
}
