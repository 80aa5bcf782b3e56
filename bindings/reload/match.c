#include "reload/match.h"

#include "reload/likeness.h"

// A pair that some place suggests, where another place might suggest otherwise.
typedef struct {
  int old, fresh, votes;
  float likeness;
} Candidate;

typedef struct {
  float score;
  int candidate;
} Ranked;

typedef struct {
  Match match;
  ARRAY(int) unexplored, with_object_keys; // fresh nodes that have their counterpart
  ARRAY(Candidate) candidates;
  Map candidate_index;
  ARRAY(Ranked) heap; // the best first
  uint64_t *old_signatures, *fresh_signatures;
} Matcher;

static const Node *old_node(const Matcher *matcher, int index) {
  return &matcher->match.old->nodes.items[index];
}

static const Node *fresh_node(const Matcher *matcher, int index) {
  return &matcher->match.fresh->nodes.items[index];
}

static bool can_pair(const Matcher *matcher, int old, int fresh) {
  return matcher->match.fresh_of[old] < 0 && matcher->match.old_of[fresh] < 0 &&
         old_node(matcher, old)->kind == fresh_node(matcher, fresh)->kind;
}

static void pair(Matcher *matcher, int old, int fresh) {
  if (!can_pair(matcher, old, fresh)) return;
  matcher->match.fresh_of[old] = fresh;
  matcher->match.old_of[fresh] = old;
  ARRAY_PUSH(matcher->unexplored, fresh);
}

static void heap_push(Matcher *matcher, Ranked ranked) {
  ARRAY_PUSH(matcher->heap, ranked);
  Ranked *heap = matcher->heap.items;
  size_t at = matcher->heap.count - 1;
  for (; at > 0 && heap[(at - 1) / 2].score < ranked.score; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
  heap[at] = ranked;
}

static const Candidate *heap_pop(Matcher *matcher) {
  Ranked *heap = matcher->heap.items, best = heap[0], last = heap[--matcher->heap.count];
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < matcher->heap.count; at = child) {
    child += child + 1 < matcher->heap.count && heap[child + 1].score > heap[child].score;
    if (heap[child].score <= last.score) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return &matcher->candidates.items[best.candidate];
}

// A name says a little more than an index. In a list whose length has changed, a position says little, and
// contents not much more.
typedef enum { SAME_PLACE, SAME_INDEX, SAME_CONTENTS, SAME_POSITION } Evidence;

// One place holds `old` in the last run and `fresh` in the new. That settles it unless either is shared; then
// pairs wait their turn, by how alike they are and how many of their places agree.
static void propose(Matcher *matcher, Value old, Value fresh, Evidence evidence) {
  if (old.form != IS_OBJECT || fresh.form != IS_OBJECT || !can_pair(matcher, old.node, fresh.node)) return;
  int old_places = old_node(matcher, old.node)->references,
      fresh_places = fresh_node(matcher, fresh.node)->references;
  if (old_places == 1 && fresh_places == 1) {
    pair(matcher, old.node, fresh.node);
    return;
  }
  int *index = map_slot(&matcher->candidate_index, (old.bits + 1) << 32 | fresh.bits);
  if (*index < 0) {
    *index = (int)matcher->candidates.count;
    float alike = likeness(matcher->match.old, old.node, matcher->match.fresh, fresh.node);
    ARRAY_PUSH(matcher->candidates, (Candidate){old.node, fresh.node, 0, alike});
  }
  Candidate *candidate = &matcher->candidates.items[*index];
  if (evidence >= SAME_CONTENTS) {
    heap_push(matcher, (Ranked){candidate->likeness - (evidence == SAME_CONTENTS ? 2 : 3), *index});
    return;
  }
  int votes = ++candidate->votes, places = old_places < fresh_places ? old_places : fresh_places;
  float support = ((float)votes - (evidence == SAME_INDEX ? 0.25F : 0)) / (float)places;
  if ((votes & (votes - 1)) == 0 || votes == places)
    heap_push(matcher, (Ranked){1.5F * candidate->likeness + support, *index});
}

typedef struct {
  uint64_t signature;
  uint64_t tiebreak; // among equals: an item's position, or what a key leads to
  int node;
} Signed;

typedef ARRAY(Signed) SignedList;

static int compare_signed(const void *left, const void *right) {
  const Signed *a = left, *b = right;
  if (a->signature != b->signature) return a->signature < b->signature ? -1 : 1;
  return (a->tiebreak > b->tiebreak) - (a->tiebreak < b->tiebreak);
}

static SignedList sign(const Graph *graph, const int *counterparts, List fields, bool keys, uint64_t **memo) {
  SignedList list = {0};
  for (int i = 0; i < fields.count; i++) {
    Value value = keys ? fields.items[i].key : fields.items[i].value;
    if (value.form != IS_OBJECT || counterparts[value.node] >= 0) continue;
    uint64_t tiebreak = keys ? signature(graph, fields.items[i].value, memo) : (uint64_t)i;
    ARRAY_PUSH(list, (Signed){signature(graph, value, memo), tiebreak, value.node});
  }
  if (list.count) qsort(list.items, list.count, sizeof *list.items, compare_signed);
  return list;
}

// For objects that no key or position identifies: those made alike are counterparts.
static void pair_by_contents(Matcher *matcher, List old_fields, List fresh_fields, bool keys) {
  Match *match = &matcher->match;
  SignedList old = sign(match->old, match->fresh_of, old_fields, keys, &matcher->old_signatures);
  SignedList fresh = sign(match->fresh, match->old_of, fresh_fields, keys, &matcher->fresh_signatures);
  for (size_t i = 0, j = 0; i < old.count && j < fresh.count;) {
    const Signed *a = &old.items[i], *b = &fresh.items[j];
    if (a->signature == b->signature && keys) pair(matcher, a->node, b->node);
    if (a->signature == b->signature && !keys)
      propose(matcher, object_value(a->node), object_value(b->node), SAME_CONTENTS);
    i += a->signature <= b->signature;
    j += b->signature <= a->signature;
  }
  ARRAY_FREE(old);
  ARRAY_FREE(fresh);
}

static void propose_fields(Matcher *matcher, int fresh, bool object_keys, Evidence of_items) {
  const Match *match = &matcher->match;
  List list = graph_list(match->fresh, fresh);
  EACH_FIELD (field, match->fresh, fresh) {
    if (field->value.form != IS_OBJECT || (field->key.form == IS_OBJECT) != object_keys) continue;
    const Field *counterpart = match_old_field(match, fresh, field);
    if (counterpart)
      propose(matcher, counterpart->value, field->value, list_holds(list, field) ? of_items : SAME_PLACE);
  }
}

static void explore_function(Matcher *matcher, int old, int fresh) {
  EACH_FIELD (upvalue, matcher->match.fresh, fresh)
    EACH_FIELD (counterpart, matcher->match.old, old)
      if (old_node(matcher, counterpart->value.node)->content_hash ==
          fresh_node(matcher, upvalue->value.node)->content_hash)
        propose(matcher, counterpart->value, upvalue->value, SAME_PLACE);
}

static void explore(Matcher *matcher, int fresh) {
  const Match *match = &matcher->match;
  int old = match->old_of[fresh];
  const Node *before = old_node(matcher, old), *after = fresh_node(matcher, fresh);
  if (after->kind == NODE_FUNCTION) {
    explore_function(matcher, old, fresh);
    return;
  }
  List old_list = graph_list(match->old, old), fresh_list = graph_list(match->fresh, fresh);
  if (old_list.count != fresh_list.count) pair_by_contents(matcher, old_list, fresh_list, false);
  propose_fields(matcher, fresh, false, old_list.count != fresh_list.count ? SAME_POSITION : SAME_INDEX);
  if (before->metatable >= 0 && after->metatable >= 0)
    propose(matcher, object_value(before->metatable), object_value(after->metatable), SAME_PLACE);
  if (after->count && graph_fields(match->fresh, fresh)[after->count - 1].key.form == IS_OBJECT)
    ARRAY_PUSH(matcher->with_object_keys, fresh);
}

// Comes last, once the keys that are held anywhere else have their counterparts.
static void explore_object_keys(Matcher *matcher, int fresh) {
  const Match *match = &matcher->match;
  int old = match->old_of[fresh];
  pair_by_contents(matcher, (List){graph_fields(match->old, old), old_node(matcher, old)->count},
                   (List){graph_fields(match->fresh, fresh), fresh_node(matcher, fresh)->count}, true);
  propose_fields(matcher, fresh, true, SAME_INDEX);
}

enum { REPEATED = INT32_MAX };

static Map index_cells(const Graph *graph) {
  Map cells = {0};
  for (size_t i = 0; i < graph->nodes.count; i++) {
    if (!graph->nodes.items[i].of_file) continue;
    int *slot = map_slot(&cells, graph->nodes.items[i].content_hash);
    *slot = *slot < 0 ? (int)i : REPEATED;
  }
  return cells;
}

// What needs no guessing: the environment, objects that both runs share, and a file's locals whose name is
// their own. A function's locals go by the closures that hold them.
static void pair_certainties(Matcher *matcher) {
  Match *match = &matcher->match;
  for (int i = 0; i < ENVIRONMENT_NODES; i++) pair(matcher, i, i);
  Map old_cells = index_cells(match->old), fresh_cells = index_cells(match->fresh);
  for (int i = 0; i < (int)match->fresh->nodes.count; i++) {
    const Node *node = fresh_node(matcher, i);
    int old = node->kind == NODE_PLAIN ? -1 : graph_find(match->old, node->id);
    if (node->of_file && map_get(&fresh_cells, node->content_hash) == i)
      old = map_get(&old_cells, node->content_hash);
    if (old < 0 || old == REPEATED) continue;
    pair(matcher, old, i);
    if (node->kind == NODE_CELL && match->old_of[i] == old) ARRAY_PUSH(match->named_cells, i);
  }
  map_free(&old_cells);
  map_free(&fresh_cells);
}

static Map index_unmatched_functions(const Graph *graph, const int *counterparts) {
  Map functions = {0};
  for (int i = 0; i < (int)graph->nodes.count; i++) {
    if (graph->nodes.items[i].kind != NODE_FUNCTION || counterparts[i] >= 0) continue;
    int *slot = map_slot(&functions, code_of(graph, i) | 1);
    *slot = *slot < 0 ? i : REPEATED;
  }
  return functions;
}

// A function that was only renamed is still held by whatever the sketch gave it to, and its later edits must
// reach there. Its locals are not followed, since a renamed variable is new.
static void pair_renamed_functions(Matcher *matcher) {
  const Match *match = &matcher->match;
  Map old = index_unmatched_functions(match->old, match->fresh_of);
  Map fresh = old.count ? index_unmatched_functions(match->fresh, match->old_of) : (Map){0};
  for (int i = 0; fresh.count && i < (int)match->fresh->nodes.count; i++) {
    if (fresh_node(matcher, i)->kind != NODE_FUNCTION || match->old_of[i] >= 0) continue;
    uint64_t code = code_of(match->fresh, i) | 1;
    int counterpart = map_get(&old, code);
    if (counterpart >= 0 && counterpart != REPEATED && map_get(&fresh, code) == i)
      pair(matcher, counterpart, i);
  }
  map_free(&old);
  map_free(&fresh);
}

Match match_graphs(const Graph *old, Graph *fresh) {
  Matcher matcher = {
      .match = {old, fresh, .old_of = graph_new_indices(fresh), .fresh_of = graph_new_indices(old)}};
  pair_certainties(&matcher);
  while (matcher.unexplored.count || matcher.heap.count || matcher.with_object_keys.count) {
    if (matcher.unexplored.count) {
      explore(&matcher, matcher.unexplored.items[--matcher.unexplored.count]);
    } else if (matcher.heap.count) {
      const Candidate *best = heap_pop(&matcher);
      pair(&matcher, best->old, best->fresh);
    } else {
      explore_object_keys(&matcher, matcher.with_object_keys.items[--matcher.with_object_keys.count]);
    }
  }
  pair_renamed_functions(&matcher);
  ARRAY_FREE(matcher.unexplored);
  ARRAY_FREE(matcher.with_object_keys);
  ARRAY_FREE(matcher.candidates);
  ARRAY_FREE(matcher.heap);
  map_free(&matcher.candidate_index);
  free(matcher.old_signatures);
  free(matcher.fresh_signatures);
  return matcher.match;
}

void match_free(Match *match) {
  free(match->old_of);
  free(match->fresh_of);
  ARRAY_FREE(match->named_cells);
}

static const Field *counterpart_field(const Graph *there, const int *counterparts, int node, Value key) {
  if (key.form == IS_OBJECT && counterparts[key.node] < 0) return NULL;
  return graph_field(there, counterparts[node],
                     key.form == IS_OBJECT ? object_value(counterparts[key.node]) : key);
}

const Field *match_old_field(const Match *match, int fresh_node, const Field *fresh_field) {
  return counterpart_field(match->old, match->old_of, fresh_node, fresh_field->key);
}

const Field *match_fresh_field(const Match *match, int old_node, const Field *old_field) {
  return counterpart_field(match->fresh, match->fresh_of, old_node, old_field->key);
}

bool match_agrees(const Match *match, Value old, Value fresh) {
  if (old.form != IS_OBJECT || fresh.form != IS_OBJECT) return same_value(old, fresh);
  return match->old_of[fresh.node] == old.node;
}
