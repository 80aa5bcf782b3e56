#include "reload/stash.h"

#include "assets/assets.h"
#include "graph/access.h"
#include "graph/scan.h"
#include "lua/box.h"

// A stash's weight counts its objects and their fields. The contents of a GPU object are not looked at, so
// it counts as a fixed share.
enum { MAX_AGE = 100, MAX_STASHES = 10000, MAX_WEIGHT = 1 << 20, WEIGHT_OF_BOX = MAX_WEIGHT / 9 };

typedef struct {
  int holder; // an old node
  const Field *field;
  Value running;
} Loss;

typedef struct Losses {
  ARRAY(Loss) list;
  bool *counted; // for each running node: it stays in the sketch, or some stash has been charged for it
  int *imported; // for each old node: its node in the new run's graph
  Stashes stashes;
  int weight;
} Losses;

void stash_begin(Merge *merge) { merge->losses = memory_new(1, sizeof *merge->losses); }

void stash_drop(const Merge *merge, int holder, const Field *field, Value running) {
  ARRAY_PUSH(merge->losses->list, (Loss){holder, field, running});
}

// A loaded file can be loaded again, and would go on being watched if it were kept.
static bool is_loaded_file(const Graph *graph, Value value) {
  const Node *node = value.form == IS_OBJECT ? &graph->nodes.items[value.node] : NULL;
  const Handle *box = node && node->kind == NODE_BOX ? node->id : NULL;
  return box && (!box->object || asset_path(box->object));
}

static bool is_as_made(const Plan *plan, int node) {
  const Graph *base = plan->match->old, *graph = plan->snapshot->graph;
  const Node *running = &graph->nodes.items[node];
  int old = graph_find(base, running->id);
  if (old < 0 || running->kind == NODE_BOX || running->kind == NODE_THREAD ||
      running->count != base->nodes.items[old].count)
    return false;
  EACH_FIELD (field, base, old)
    if (!plan_is_untouched(plan, field->value, plan_running_value(plan, node, base, field->key)))
      return false;
  return true;
}

// Weighs what only this value holds, and says whether any of it has changed since the top level made it.
static int weigh(const Merge *merge, Value value, bool *has_changed) {
  const Graph *graph = merge->plan->snapshot->graph;
  bool *counted = merge->losses->counted;
  ARRAY(Value) pending = {0};
  int64_t weight = 1;
  ARRAY_PUSH(pending, value);
  while (pending.count) {
    Value next = pending.items[--pending.count];
    if (next.node < 0 || counted[next.node] || is_loaded_file(graph, next)) continue;
    counted[next.node] = true;
    const Node *node = &graph->nodes.items[next.node];
    Span string = graph_string(graph, next);
    weight += node->kind == NODE_BOX ? WEIGHT_OF_BOX : 1 + node->count + (string.end - string.start) / 16;
    if (next.form != IS_OBJECT) continue;
    *has_changed = *has_changed || !is_as_made(merge->plan, next.node);
    EACH_FIELD (field, graph, next.node) {
      if (field->key.form == IS_OBJECT) ARRAY_PUSH(pending, field->key);
      if (field->value.node >= 0) ARRAY_PUSH(pending, field->value);
    }
  }
  ARRAY_FREE(pending);
  return weight > MAX_WEIGHT ? MAX_WEIGHT + 1 : (int)weight;
}

static void keep(const Merge *merge, Stash stash, Span name, Value initial, Value running) {
  Graph *fresh = merge->plan->match->fresh;
  lua_State *L = fresh->L;
  lua_createtable(L, 0, 1);
  lua_pushlstring(L, name.start, (size_t)(name.end - name.start));
  lua_pushvalue(L, -1);
  Value key = graph_take(fresh, true);
  exchange_push(&merge->exchange, running);
  lua_rawset(L, -3);
  stash.table = graph_take(fresh, false).node;
  fresh->nodes.items[stash.table].dormant = true;
  fresh->scanned = fresh->nodes.count;
  graph_set_field(
      fresh, stash.table,
      (Field){key, graph_import(fresh, merge->plan->match->old, initial, merge->losses->imported)});
  merge->losses->weight += stash.weight;
  ARRAY_PUSH(merge->losses->stashes, stash);
}

static bool has_room(const Losses *losses, int weight) {
  return losses->stashes.count < MAX_STASHES && losses->weight + weight <= MAX_WEIGHT;
}

static void settle_loss(const Merge *merge, const Loss *loss) {
  const Match *match = merge->plan->match;
  bool has_changed = !plan_is_untouched(merge->plan, loss->field->value, loss->running);
  int weight = weigh(merge, loss->running, &has_changed);
  if (!has_changed || is_loaded_file(merge->plan->snapshot->graph, loss->running)) return;
  bool is_cell = match->old->nodes.items[loss->holder].kind == NODE_CELL;
  Span name =
      is_cell ? graph_cell_name(match->old, loss->holder) : graph_string(match->old, loss->field->key);
  bool is_kept = name.start && has_room(merge->losses, weight);
  if (is_kept)
    keep(merge, (Stash){is_cell ? -1 : match->fresh_of[loss->holder], 0, 0, weight}, name, loss->field->value,
         loss->running);
  names_add(merge->names, is_kept ? SET_ASIDE : DROPPED, match->old, loss->holder, loss->field->key);
}

// The newest come first, so the oldest give way.
static void carry_on(const Merge *merge, Stash stash) {
  const Plan *plan = merge->plan;
  const Match *match = plan->match;
  const Field *field = graph_fields(match->old, stash.table);
  if (map_get(&match->moved_from, place_key(stash.table, field->key)) >= 0) return;
  bool is_homeless = stash.home >= 0 && merge->losses->imported[stash.home] < 0;
  if (is_homeless || ++stash.age > MAX_AGE || !has_room(merge->losses, stash.weight)) {
    names_add(merge->names, DROPPED, match->old, stash.table, field->key);
    return;
  }
  if (stash.home >= 0) stash.home = merge->losses->imported[stash.home];
  keep(merge, stash, graph_string(match->old, field->key), field->value,
       plan_running_value(plan, plan_running_holder(plan, stash.table), match->old, field->key));
}

static void list_unused_locals(const Merge *merge) {
  const Plan *plan = merge->plan;
  const Match *match = plan->match;
  for (int i = 0; i < (int)match->old->nodes.count; i++) {
    const Node *cell = &match->old->nodes.items[i];
    if (!cell->of_file || cell->dormant || match->fresh_of[i] >= 0 ||
        map_get(&match->moved_from, place_key(i, integer_value(1))) >= 0)
      continue;
    stash_drop(merge, i, graph_fields(match->old, i),
               plan_running_value(plan, plan_running_holder(plan, i), match->old, integer_value(1)));
  }
}

// Data comes before functions, so that a variable is charged to its own name.
static void settle_losses(const Merge *merge) {
  const Plan *plan = merge->plan;
  Losses *losses = merge->losses;
  losses->counted = memory_new(plan->snapshot->graph->nodes.count, sizeof *losses->counted);
  losses->imported = new_indices(plan->match->old->nodes.count);
  for (int i = 0; i < (int)plan->match->fresh->nodes.count; i++) {
    const Verdict *verdict = &plan->verdicts[i];
    if (verdict->fate == FATE_NEW) continue;
    losses->counted[verdict->running] = true;
    if (plan->match->old_of[i] >= 0) losses->imported[plan->match->old_of[i]] = i;
  }
  for (int functions = 0; functions < 2; functions++)
    ARRAY_EACH (loss, losses->list) {
      const Node *nodes = plan->snapshot->graph->nodes.items;
      if (functions == (loss->running.form == IS_OBJECT && nodes[loss->running.node].kind == NODE_FUNCTION))
        settle_loss(merge, loss);
      if (!functions && plan->match->old->nodes.items[loss->holder].kind == NODE_CELL)
        losses->counted[plan_running_holder(plan, loss->holder)] = true;
    }
  ARRAY_EACH (stash, *plan->match->stashes) carry_on(merge, *stash);
  free(losses->counted);
  free(losses->imported);
}

Stashes stash_finish(const Merge *merge) {
  list_unused_locals(merge);
  if (merge->losses->list.count || merge->plan->match->stashes->count) settle_losses(merge);
  Stashes stashes = merge->losses->stashes;
  ARRAY_FREE(merge->losses->list);
  free(merge->losses);
  return stashes;
}
