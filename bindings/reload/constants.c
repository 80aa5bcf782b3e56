#include "reload/constants.h"

#include "graph/access.h"

// A string is the same wherever it came from, so it is exchanged only if the sketch has no other use for it.
static bool is_obsolete(const Match *match, Value old) {
  const Node *node = &match->old->nodes.items[old.node];
  if (graph_find(match->fresh, node->id) >= 0) return false;
  if (node->kind == NODE_TABLE) return match->fresh_of[old.node] < 0;
  if (node->kind == NODE_USERDATA) return true;
  Span string = graph_string(match->old, old);
  NameUses uses = syntax_uses(&match->edit->fresh, old.bits);
  return string.end > string.start && !uses.as_string && !uses.as_field;
}

// An entry may change its type, as from a list of numbers to "#f80". Two tables are merged instead.
static bool is_edited_constant(const Plan *plan, Value old, Value fresh) {
  if (old.form != IS_PLAIN) return graph_is_table(plan->match->old, old) && fresh.form == IS_PLAIN;
  if (fresh.form == IS_PLAIN) return old.bits != fresh.bits;
  return graph_is_table(plan->match->fresh, fresh) && !plan_keeps(plan, fresh.node);
}

static void follow_constant(Merge *merge, int holder, const Field *old, Value fresh, Map *chosen) {
  const Plan *plan = merge->plan;
  const Match *match = plan->match;
  if (!is_edited_constant(plan, old->value, fresh) || !is_obsolete(match, old->value)) return;
  Value running = plan_running_value(plan, plan->verdicts[holder].running, match->old, old->key);
  if (!plan_is_untouched(plan, old->value, running)) return;
  // Two entries that were equal and now differ leave no way to tell their copies apart.
  int *first = map_slot(chosen, (uint64_t)running.node + 1);
  bool is_clear = *first < 0 || match->fresh->nodes.items[*first].content_hash == fresh.bits;
  if (*first < 0) *first = fresh.node;
  if (!is_clear) merge->exchange.successors[running.node] = (Successor){0};
  if (is_clear && *first == fresh.node && plan->snapshot->graph->nodes.items[running.node].references > 1)
    merge->exchange.successors[running.node] = (Successor){match->fresh, fresh.node};
}

// A string that is changed wherever the code spells it, such as the name of a state.
static void follow_renamed_strings(Merge *merge) {
  const Edit *edit = merge->plan->match->edit;
  lua_State *L = merge->exchange.graph->L;
  ARRAY_EACH (rename, edit->strings.list) {
    bool is_renamed_key = renames_from(&edit->names, rename->from_hash) &&
                          renames_from(&edit->names, rename->from_hash)->to_hash == rename->to_hash;
    NameUses uses = syntax_uses(&edit->fresh, rename->from_hash);
    if ((rename->votes < 2 && !is_renamed_key) || uses.as_string || uses.as_field ||
        memchr(rename->to.start, '\\', (size_t)(rename->to.end - rename->to.start)))
      continue;
    lua_pushlstring(L, rename->from.start, (size_t)(rename->from.end - rename->from.start));
    const void *id = lua_topointer(L, -1);
    int node = graph_find(merge->plan->match->fresh, id) < 0 ? graph_find(merge->exchange.graph, id) : -1;
    lua_pop(L, 1);
    if (node < 0) continue;
    lua_pushlstring(L, rename->to.start, (size_t)(rename->to.end - rename->to.start));
    exchange_take(&merge->exchange, node);
  }
}

void constants_choose_successors(Merge *merge) {
  const Plan *plan = merge->plan;
  Map chosen = {0};
  ARRAY_EACH (node, plan->order) {
    int old_node = plan->match->old_of[*node];
    if (!plan_keeps(plan, *node) || old_node < 0 ||
        !(plan->match->fresh->nodes.items[*node].holds_plain ||
          plan->match->old->nodes.items[old_node].holds_plain))
      continue;
    EACH_FIELD (field, plan->match->fresh, *node) {
      const Field *old = field->value.node >= 0 ? match_old_field(plan->match, *node, field) : NULL;
      if (old) follow_constant(merge, *node, old, field->value, &chosen);
    }
  }
  merge->exchange.has_strings = chosen.count || plan->match->edit->strings.list.count;
  map_free(&chosen);
  follow_renamed_strings(merge);
}
