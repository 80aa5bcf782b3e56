#include "reload/lists.h"

#include "graph/access.h"
#include "reload/stash.h"

typedef struct {
  const Graph *old_graph, *fresh_graph, *running_graph;
  List old, fresh, running;
} Lists;

static Lists lists_of(const Plan *plan, int fresh) {
  const Match *match = plan->match;
  const Graph *running = plan->snapshot->graph;
  int old = match->old_of[fresh];
  return (Lists){match->old,
                 match->fresh,
                 running,
                 old < 0 ? (List){0} : graph_list(match->old, old),
                 graph_list(match->fresh, fresh),
                 graph_list(running, plan->verdicts[fresh].running)};
}

static bool share_a_key(const Lists *lists, int fresh, int running) {
  EACH_FIELD (field, lists->fresh_graph, fresh)
    if (field->key.form != IS_OBJECT && graph_field(lists->running_graph, running, field->key)) return true;
  return false;
}

// The rows of a grid are made when first needed, so one that both sides have made is the same row.
static bool is_filled_by_key(const Plan *plan, const Lists *lists, int fresh) {
  int next = lists->old.count;
  if (lists->fresh.count <= next || lists->running.count <= next) return false;
  if (syntax_uses(&plan->match->edit->fresh, name_hash(graph_name(lists->fresh_graph, fresh)))
          .is_filled_lazily)
    return true;
  Value made = lists->fresh.items[next].value, added = lists->running.items[next].value;
  if (!graph_is_table(lists->fresh_graph, made) || !graph_is_table(lists->running_graph, added)) return false;
  return plan->match->old_of[made.node] < 0 && lists->fresh_graph->nodes.items[made.node].references == 1 &&
         lists->fresh_graph->nodes.items[made.node].metatable < 0 &&
         !share_a_key(lists, made.node, added.node) && !plan_is_record(plan, lists->fresh_graph, made.node);
}

bool lists_are_sequences(const Plan *plan, int fresh) {
  const Node *node = &plan->match->fresh->nodes.items[fresh];
  int old = plan->match->old_of[fresh];
  if (node->kind != NODE_TABLE ||
      !(node->has_integer_keys || (old >= 0 && plan->match->old->nodes.items[old].has_integer_keys)))
    return false;
  Lists lists = lists_of(plan, fresh);
  if (!lists.old.count && !lists.fresh.count) return false;
  return !graph_has_holes(lists.fresh_graph, fresh) &&
         !graph_has_holes(lists.old_graph, plan->match->old_of[fresh]) &&
         !graph_has_holes(lists.running_graph, plan->verdicts[fresh].running) &&
         !is_filled_by_key(plan, &lists, fresh);
}

enum { REPEATED = INT32_MAX };

static Map index_items(const Graph *graph, List list, bool *repeats) {
  Map positions = {0};
  for (int i = 0; i < list.count; i++) {
    int *slot = map_slot(&positions, graph_identity(graph, list.items[i].value));
    if (repeats) *repeats |= *slot >= 0;
    *slot = *slot < 0 ? i : repeats ? REPEATED : *slot;
  }
  return positions;
}

static bool is_run_of(const Lists *lists, int offset) {
  for (int i = 0; i < lists->old.count; i++)
    if (graph_identity(lists->old_graph, lists->old.items[i].value) !=
        graph_identity(lists->running_graph, lists->running.items[offset + i].value))
      return false;
  return true;
}

// A table that is gone has a successor in its slot if the list is as long as it was: a new row, a respawned
// star, or the other half of a double buffer.
static bool is_taken_over(const Plan *plan, const Lists *lists, int fresh, int index) {
  Value old = lists->old.items[index].value, running = lists->running.items[index].value;
  if (old.form != IS_OBJECT) return lists->running.count >= lists->old.count;
  if (lists->running.count != lists->old.count) return false;
  return plan->verdicts[fresh].running != plan->verdicts[fresh].own ||
         (!plan->at_home[old.node] &&
          (running.form != IS_OBJECT ||
           graph_find(lists->old_graph, lists->running_graph->nodes.items[running.node].id) < 0));
}

static void locate_by_value(const Plan *plan, const Lists *lists, int fresh, int *positions) {
  Map running = index_items(lists->running_graph, lists->running, NULL);
  bool *claimed = memory_new((size_t)lists->running.count + 1, sizeof *claimed), all_found = true;
  for (int i = 0; i < lists->old.count; i++) {
    positions[i] = map_get(&running, graph_identity(lists->old_graph, lists->old.items[i].value));
    all_found &= positions[i] >= 0;
  }
  for (int i = 0; i < lists->old.count; i++) {
    // Numbers that are being overwritten equal one another only by chance.
    if (!all_found && lists->running.count == lists->old.count && lists->old.items[i].value.form != IS_OBJECT)
      positions[i] = -1;
    if (positions[i] >= 0) claimed[positions[i]] = true;
  }
  for (int i = 0; i < lists->old.count && i < lists->running.count; i++)
    if (positions[i] < 0 && !claimed[i] && is_taken_over(plan, lists, fresh, i)) positions[i] = i;
  free(claimed);
  map_free(&running);
}

int *lists_locate(const Plan *plan, int fresh) {
  Lists lists = lists_of(plan, fresh);
  int *positions = new_indices((size_t)lists.old.count), extra = lists.running.count - lists.old.count,
      offset = 0;
  bool is_whole = extra >= 0 && is_run_of(&lists, 0), repeats = false;
  if (!is_whole) {
    Map old = index_items(lists.old_graph, lists.old, &repeats);
    map_free(&old);
    if (extra > 0 && is_run_of(&lists, extra)) offset = extra;
  }
  if (is_whole || repeats)
    for (int i = 0; i < lists.old.count && i < lists.running.count; i++) positions[i] = offset + i;
  else
    locate_by_value(plan, &lists, fresh, positions);
  return positions;
}

static bool agree(const Match *match, const Lists *lists, int old, int fresh) {
  return match_agrees(match, lists->old.items[old].value, lists->fresh.items[fresh].value);
}

// For each fresh item, the index of the old one or -1. An object that is listed once goes by its counterpart,
// and the rest by their order.
static int *correspond(const Match *match, const Lists *lists) {
  int *old_of = new_indices((size_t)lists->fresh.count);
  bool old_repeats = false, fresh_repeats = false;
  Map old_index = index_items(lists->old_graph, lists->old, &old_repeats),
      fresh_index = index_items(lists->fresh_graph, lists->fresh, &fresh_repeats);
  ARRAY(int) old = {0}, fresh = {0};
  for (int i = 0; i < lists->old.count; i++)
    if (old_repeats || fresh_repeats || lists->old.items[i].value.form != IS_OBJECT) ARRAY_PUSH(old, i);
  for (int i = 0; i < lists->fresh.count; i++) {
    Value item = lists->fresh.items[i].value;
    if (old_repeats || fresh_repeats || item.form != IS_OBJECT)
      ARRAY_PUSH(fresh, i);
    else if (match->old_of[item.node] >= 0)
      old_of[i] =
          map_get(&old_index, graph_identity(lists->old_graph, object_value(match->old_of[item.node])));
  }
  size_t shorter = old.count < fresh.count ? old.count : fresh.count, head = 0, tail = 0;
  while (head < shorter && agree(match, lists, old.items[head], fresh.items[head])) head++;
  while (head + tail < shorter &&
         agree(match, lists, old.items[old.count - 1 - tail], fresh.items[fresh.count - 1 - tail]))
    tail++;
  for (size_t i = 0; i < shorter - tail; i++) old_of[fresh.items[i]] = old.items[i];
  for (size_t i = 1; i <= tail; i++) old_of[fresh.items[fresh.count - i]] = old.items[old.count - i];
  ARRAY_FREE(old);
  ARRAY_FREE(fresh);
  map_free(&old_index);
  map_free(&fresh_index);
  return old_of;
}

typedef struct {
  const Merge *merge;
  int node;
  Lists lists;
  int *old_of, *positions;
  int *fresh_at; // for each running item: its fresh index, or one of the two below
  Map added;     // the running items that are the sketch's own
  int length;    // of the merged list so far, which is on top of the stack
} Splice;

enum { ADDED = -1, DELETED = -2 };

static int position_of(const Splice *splice, int fresh) {
  return splice->old_of[fresh] < 0 ? -1 : splice->positions[splice->old_of[fresh]];
}

static void append(Splice *splice) {
  lua_State *L = splice->lists.fresh_graph->L;
  lua_pushinteger(L, ++splice->length);
  lua_insert(L, -2);
  lua_rawset(L, -3);
}

// Appends the new items from this one up to the next that the running list has.
static void append_new_items(Splice *splice, int fresh) {
  const Plan *plan = splice->merge->plan;
  for (; fresh < splice->lists.fresh.count && position_of(splice, fresh) < 0; fresh++) {
    Value item = splice->lists.fresh.items[fresh].value;
    bool is_there =
        item.form == IS_OBJECT && plan->verdicts[item.node].running >= 0 &&
        map_get(&splice->added, graph_identity(splice->lists.running_graph,
                                               object_value(plan->verdicts[item.node].running))) >= 0;
    if (splice->old_of[fresh] >= 0 || is_there) continue;
    merge_push_fresh(splice->merge, item);
    append(splice);
  }
}

// The top level's order counts unless the sketch has sorted or shuffled the items.
static void follow_new_order(Splice *splice) {
  int last = -1, fresh = 0;
  for (int i = 0; i < splice->lists.running.count; i++) {
    if (splice->fresh_at[i] < 0) continue;
    if (splice->old_of[splice->fresh_at[i]] < last) return;
    last = splice->old_of[splice->fresh_at[i]];
  }
  for (int i = 0; i < splice->lists.running.count; i++) {
    if (splice->fresh_at[i] < 0) continue;
    while (position_of(splice, fresh) < 0) fresh++;
    splice->fresh_at[i] = fresh++;
  }
}

static void classify_running_items(Splice *splice) {
  const Lists *lists = &splice->lists;
  for (int i = 0; i < lists->old.count; i++)
    if (splice->positions[i] >= 0) splice->fresh_at[splice->positions[i]] = DELETED;
  for (int i = 0; i < lists->fresh.count; i++)
    if (position_of(splice, i) >= 0) splice->fresh_at[position_of(splice, i)] = i;
  for (int i = 0; i < lists->running.count; i++)
    if (splice->fresh_at[i] == ADDED && lists->running.items[i].value.form == IS_OBJECT)
      *map_slot(&splice->added, graph_identity(lists->running_graph, lists->running.items[i].value)) = i;
  for (int i = 0; i < lists->old.count; i++)
    if (splice->positions[i] >= 0 && splice->fresh_at[splice->positions[i]] == DELETED)
      stash_drop(splice->merge, splice->merge->plan->match->old_of[splice->node], &lists->old.items[i],
                 lists->running.items[splice->positions[i]].value);
  follow_new_order(splice);
}

static void append_all(Splice *splice) {
  const Lists *lists = &splice->lists;
  int first = 0;
  while (first < lists->running.count && splice->fresh_at[first] == ADDED) first++;
  if (first == lists->running.count) append_new_items(splice, 0);
  for (int i = 0; i < lists->running.count; i++) {
    if (i == first) append_new_items(splice, 0);
    int fresh = splice->fresh_at[i];
    if (fresh == DELETED) continue;
    if (fresh == ADDED)
      exchange_push(&splice->merge->exchange, lists->running.items[i].value);
    else
      merge_push_value(splice->merge, splice->node, &lists->fresh.items[fresh],
                       lists->old.items[splice->old_of[fresh]].value,
                       lists->running.items[position_of(splice, fresh)].value);
    append(splice);
    if (fresh != ADDED) append_new_items(splice, fresh + 1);
  }
}

static bool is_unchanged(const Plan *plan, const Lists *lists) {
  if (lists->old.count != lists->fresh.count) return false;
  for (int i = 0; i < lists->old.count; i++)
    if (!agree(plan->match, lists, i, i) || plan_starts_over(plan, lists->fresh.items[i].value)) return false;
  return true;
}

// A list whose making has moved from a function to the top level is not filled twice.
static bool is_filled_already(const Plan *plan, const Lists *lists, int fresh) {
  const Syntax *syntax = &plan->match->edit->fresh;
  if (plan->match->old_of[fresh] >= 0 || lists->fresh.count != lists->running.count) return false;
  int at = syntax_uses(syntax, name_hash(graph_name(lists->fresh_graph, fresh))).first_assignment;
  while (at >= 0 && syntax->words.items[at].function >= 0) at = syntax->words.items[at].next_assignment;
  return at >= 0;
}

void lists_merge(const Merge *merge, int fresh) {
  const Plan *plan = merge->plan;
  Lists lists = lists_of(plan, fresh);
  if (is_unchanged(plan, &lists) || is_filled_already(plan, &lists, fresh)) return;
  lua_State *L = lists.fresh_graph->L;
  Splice splice = {merge,
                   fresh,
                   lists,
                   correspond(plan->match, &lists),
                   lists_locate(plan, fresh),
                   new_indices((size_t)lists.running.count),
                   {0},
                   0};
  classify_running_items(&splice);
  access_push_node(lists.running_graph, plan->verdicts[fresh].running);
  append_all(&splice);
  while (splice.length < lists.running.count) {
    lua_pushnil(L);
    append(&splice);
  }
  lua_pop(L, 1);
  free(splice.old_of);
  free(splice.positions);
  free(splice.fresh_at);
  map_free(&splice.added);
}
