#include "graph/items.h"

#include "graph/likeness.h"

typedef struct {
  Items items;
  int *left, count; // the indices of the objects that have no counterpart yet
} Side;

static Value item_at(const Side *side, int position) {
  return side->items.list.items[side->left[position]].value;
}

static Side side_of(Items items) {
  Side side = {items, memory_resize(NULL, (size_t)items.list.count + 1, sizeof(int)), 0};
  for (int i = 0; i < items.list.count; i++)
    if (items.list.items[i].value.form == IS_OBJECT) side.left[side.count++] = i;
  return side;
}

// Takes the pairs in `old_of`, which has a position in `old` or -1 for each position in `fresh`.
static void settle(Side *old, Side *fresh, const int *old_of, int *result) {
  int kept = 0;
  for (int i = 0; i < fresh->count; i++) {
    if (old_of[i] < 0) {
      fresh->left[kept++] = fresh->left[i];
      continue;
    }
    result[fresh->left[i]] = old->left[old_of[i]];
    old->left[old_of[i]] = -1;
  }
  fresh->count = kept;
  kept = 0;
  for (int i = 0; i < old->count; i++)
    if (old->left[i] >= 0) old->left[kept++] = old->left[i];
  old->count = kept;
}

static uint64_t signature_at(const Side *side, int position) {
  return signature(side->items.graph, item_at(side, position), side->items.signatures) | 1;
}

// Pairs items that were made alike, in order. With `all_or_none` it gives up at the first that has no twin.
static bool find_twins(const Side *old, const Side *fresh, int *old_of, bool all_or_none) {
  Map first = {0};
  int *next = new_indices((size_t)old->count);
  for (int i = old->count - 1; i >= 0; i--) {
    int *slot = map_slot(&first, signature_at(old, i));
    next[i] = *slot;
    *slot = i;
  }
  bool good = true;
  for (int i = 0; good && i < fresh->count; i++) {
    int *slot = map_slot(&first, signature_at(fresh, i));
    old_of[i] = *slot;
    if (*slot >= 0) *slot = next[*slot];
    good = old_of[i] >= 0 || !all_or_none;
  }
  free(next);
  map_free(&first);
  return good;
}

// A loop whose formula is edited makes items that equal others by chance, so in a list of unchanged length
// only a string, such as a name, is reason enough to look beyond the position.
static float resemblance(const Side *old, int i, const Side *fresh, int j, bool same_length) {
  const Graph *old_graph = old->items.graph, *fresh_graph = fresh->items.graph;
  int a = item_at(old, i).node, b = item_at(fresh, j).node;
  if (old_graph->nodes.items[a].kind != fresh_graph->nodes.items[b].kind) return 0;
  bool in_place = same_length ? old->left[i] == fresh->left[j] : i == j;
  bool is_table = old_graph->nodes.items[a].kind == NODE_TABLE;
  if (same_length && !in_place && is_table && !share_a_label(old_graph, a, fresh_graph, b)) return 0;
  float alike = likeness(old_graph, a, fresh_graph, b);
  if (is_table && alike < 0.3F && !(same_length && in_place)) return 0;
  return alike + (in_place ? 0.02F : 0.01F);
}

enum { FEW = 48 };

static void find_most_alike(const Side *old, const Side *fresh, int *old_of, bool same_length) {
  float scores[FEW][FEW];
  for (int j = 0; j < fresh->count; j++) {
    old_of[j] = -1;
    for (int i = 0; i < old->count; i++) scores[j][i] = resemblance(old, i, fresh, j, same_length);
  }
  for (bool taken[FEW] = {0};;) {
    int best_i = -1, best_j = -1;
    float best = 0;
    for (int j = 0; j < fresh->count; j++)
      for (int i = 0; old_of[j] < 0 && i < old->count; i++)
        if (!taken[i] && scores[j][i] > best) best = scores[j][i], best_i = i, best_j = j;
    if (best_i < 0) return;
    old_of[best_j] = best_i;
    taken[best_i] = true;
  }
}

// A cheap way to see that a long list has not merely been reordered.
static bool has_shallow_twin(const Side *old, const Side *fresh) {
  for (int i = 0; i < old->count; i++)
    if (look_alike(old->items.graph, item_at(old, i).node, fresh->items.graph, item_at(fresh, 0).node))
      return true;
  return false;
}

static void find_in_place(const Side *old, const Side *fresh, int *old_of) {
  for (int i = 0; i < fresh->count; i++) {
    bool same =
        i < old->count && old->left[i] == fresh->left[i] &&
        look_alike(old->items.graph, item_at(old, i).node, fresh->items.graph, item_at(fresh, i).node) &&
        (fresh->count > FEW || signature_at(old, i) == signature_at(fresh, i));
    old_of[i] = same ? i : -1;
  }
}

int *items_correspond(Items old_items, Items fresh_items, bool in_order) {
  Side old = side_of(old_items), fresh = side_of(fresh_items);
  int *result = new_indices((size_t)fresh_items.list.count), *old_of = new_indices((size_t)fresh.count);
  bool same_length = in_order && old_items.list.count == fresh_items.list.count;
  if (same_length && old.count == 1 && fresh.count == 1)
    old_of[0] = 0;
  else if (same_length)
    find_in_place(&old, &fresh, old_of);
  settle(&old, &fresh, old_of, result);
  if (old.count && fresh.count && (!same_length || has_shallow_twin(&old, &fresh)) &&
      find_twins(&old, &fresh, old_of, same_length))
    settle(&old, &fresh, old_of, result);
  if (old.count <= FEW && fresh.count <= FEW)
    find_most_alike(&old, &fresh, old_of, same_length);
  else
    for (int i = 0; i < fresh.count; i++) old_of[i] = in_order && i < old.count ? i : -1;
  settle(&old, &fresh, old_of, result);
  free(old.left);
  free(fresh.left);
  free(old_of);
  return result;
}
