#include "reload/match.h"

#include "graph/items.h"
#include "graph/likeness.h"
#include "reload/moves.h"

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
  size_t moves_followed;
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

// A name says a little more than an index, or than a name that is set differently now. An item that has moved
// within its list says little.
typedef enum { SAME_PLACE, SAME_INDEX, SAME_CONTENTS } Evidence;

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
  if (evidence == SAME_CONTENTS) {
    heap_push(matcher, (Ranked){candidate->likeness - 2, *index});
    return;
  }
  int votes = ++candidate->votes, places = old_places < fresh_places ? old_places : fresh_places;
  float support = ((float)votes - (evidence == SAME_INDEX ? 0.25F : 0)) / (float)places;
  if ((votes & (votes - 1)) == 0 || votes == places)
    heap_push(matcher, (Ranked){1.5F * candidate->likeness + support, *index});
}

typedef struct {
  uint64_t signature;
  uint64_t tiebreak; // among equals: what the key leads to
  int node;
} Signed;

typedef ARRAY(Signed) SignedList;

static int compare_signed(const void *left, const void *right) {
  const Signed *a = left, *b = right;
  if (a->signature != b->signature) return a->signature < b->signature ? -1 : 1;
  return (a->tiebreak > b->tiebreak) - (a->tiebreak < b->tiebreak);
}

static SignedList sign_keys(const Graph *graph, const int *counterparts, int node, uint64_t **memo) {
  SignedList list = {0};
  EACH_FIELD (field, graph, node)
    if (field->key.form == IS_OBJECT && counterparts[field->key.node] < 0)
      ARRAY_PUSH(list, (Signed){signature(graph, field->key, memo), signature(graph, field->value, memo),
                                field->key.node});
  if (list.count) qsort(list.items, list.count, sizeof *list.items, compare_signed);
  return list;
}

// The keys that were edited are paired in the order in which their graphs list them.
static void pair_edited_keys(Matcher *matcher, int old_table, int fresh_table) {
  const Match *match = &matcher->match;
  ARRAY(Field) keys[2] = {0};
  EACH_FIELD (field, match->old, old_table)
    if (field->key.form == IS_OBJECT && match->fresh_of[field->key.node] < 0)
      ARRAY_PUSH(keys[0], (Field){.value = field->key});
  EACH_FIELD (field, match->fresh, fresh_table)
    if (field->key.form == IS_OBJECT && match->old_of[field->key.node] < 0)
      ARRAY_PUSH(keys[1], (Field){.value = field->key});
  if (!keys[0].count) keys[1].count = 0; // there is nothing to pair them with
  int *old_of = items_correspond(
      (Items){match->old, {keys[0].items, (int)keys[0].count}, &matcher->old_signatures},
      (Items){match->fresh, {keys[1].items, (int)keys[1].count}, &matcher->fresh_signatures}, false);
  for (size_t i = 0; i < keys[1].count; i++)
    if (old_of[i] >= 0) pair(matcher, keys[0].items[old_of[i]].value.node, keys[1].items[i].value.node);
  free(old_of);
  ARRAY_FREE(keys[0]);
  ARRAY_FREE(keys[1]);
}

// For objects that exist only as keys: those made alike are counterparts.
static void pair_keys(Matcher *matcher, int old_table, int fresh_table) {
  Match *match = &matcher->match;
  SignedList old = sign_keys(match->old, match->fresh_of, old_table, &matcher->old_signatures);
  SignedList fresh = sign_keys(match->fresh, match->old_of, fresh_table, &matcher->fresh_signatures);
  for (size_t i = 0, j = 0; i < old.count && j < fresh.count;) {
    const Signed *a = &old.items[i], *b = &fresh.items[j];
    if (a->signature == b->signature) pair(matcher, a->node, b->node);
    i += a->signature <= b->signature;
    j += b->signature <= a->signature;
  }
  ARRAY_FREE(old);
  ARRAY_FREE(fresh);
  pair_edited_keys(matcher, old_table, fresh_table);
}

// Of two variables that stop sharing a table, the one whose line is as it was keeps it.
static Evidence evidence_of(const Matcher *matcher, int holder, const Field *old, const Field *fresh) {
  const Match *match = &matcher->match;
  bool has_parted = old->value.form == IS_OBJECT && old_node(matcher, old->value.node)->references >
                                                        fresh_node(matcher, fresh->value.node)->references;
  if (has_parted && !edit_keeps_initial_value(match->edit, graph_place_name(match->fresh, holder, fresh)))
    return SAME_INDEX;
  return fresh->key.form == IS_INTEGER && fresh_node(matcher, holder)->kind != NODE_CELL ? SAME_INDEX
                                                                                         : SAME_PLACE;
}

static void propose_fields(Matcher *matcher, int fresh, bool object_keys, List skipped) {
  const Match *match = &matcher->match;
  EACH_FIELD (field, match->fresh, fresh) {
    if (field->value.form != IS_OBJECT || (field->key.form == IS_OBJECT) != object_keys ||
        list_holds(skipped, field))
      continue;
    const Field *counterpart = match_old_field(match, fresh, field);
    if (counterpart)
      propose(matcher, counterpart->value, field->value, evidence_of(matcher, fresh, counterpart, field));
  }
}

static void propose_items(Matcher *matcher, List old, List fresh) {
  const Match *match = &matcher->match;
  int first = 0;
  while (first < fresh.count && fresh.items[first].value.form != IS_OBJECT) first++;
  if (first == fresh.count) return;
  int *old_of = items_correspond((Items){match->old, old, &matcher->old_signatures},
                                 (Items){match->fresh, fresh, &matcher->fresh_signatures}, true);
  for (int i = first; i < fresh.count; i++)
    if (old_of[i] >= 0)
      propose(matcher, old.items[old_of[i]].value, fresh.items[i].value,
              old_of[i] == i && old.count == fresh.count ? SAME_INDEX : SAME_CONTENTS);
  free(old_of);
}

static void explore_function(Matcher *matcher, int old, int fresh) {
  const Match *match = &matcher->match;
  EACH_FIELD (upvalue, match->fresh, fresh) {
    const Node *cell = fresh_node(matcher, upvalue->value.node);
    Span name = graph_cell_name(match->fresh, upvalue->value.node);
    const Rename *rename = cell->of_file ? NULL : renames_to(&match->edit->names, name_hash(name));
    EACH_FIELD (counterpart, match->old, old) {
      const Node *former = old_node(matcher, counterpart->value.node);
      Span former_name = graph_cell_name(match->old, counterpart->value.node);
      bool is_private =
          !cell->of_file && !former->of_file &&
          (span_equals(name, former_name) || (rename && span_equals(rename->from, former_name)));
      if (is_private || former->content_hash == cell->content_hash)
        propose(matcher, counterpart->value, upvalue->value, SAME_PLACE);
    }
  }
}

static void explore(Matcher *matcher, int fresh) {
  const Match *match = &matcher->match;
  int old = match->old_of[fresh];
  const Node *before = old_node(matcher, old), *after = fresh_node(matcher, fresh);
  if (after->kind == NODE_FUNCTION) {
    explore_function(matcher, old, fresh);
    return;
  }
  if (after->kind == NODE_TABLE) moves_find_in_table(&matcher->match, fresh);
  if (before->metatable >= 0 && after->metatable >= 0)
    propose(matcher, object_value(before->metatable), object_value(after->metatable), SAME_PLACE);
  if (!after->holds_objects) return;
  // The integer keys of a table with gaps, such as a grid's rows, say more than the items do.
  bool is_list =
      after->kind == NODE_TABLE && !graph_has_holes(match->old, old) && !graph_has_holes(match->fresh, fresh);
  List list = is_list ? graph_list(match->fresh, fresh) : (List){0};
  if (list.count) propose_items(matcher, graph_list(match->old, old), list);
  propose_fields(matcher, fresh, false, list);
  if (after->count && graph_fields(match->fresh, fresh)[after->count - 1].key.form == IS_OBJECT)
    ARRAY_PUSH(matcher->with_object_keys, fresh);
}

// Comes last, once the keys that are held anywhere else have their counterparts.
static void explore_object_keys(Matcher *matcher, int fresh) {
  pair_keys(matcher, matcher->match.old_of[fresh], fresh);
  propose_fields(matcher, fresh, true, (List){0});
}

static void follow_move(Matcher *matcher, Move move) {
  if (old_node(matcher, move.from.holder)->kind == NODE_CELL &&
      fresh_node(matcher, move.to.holder)->kind == NODE_CELL) {
    pair(matcher, move.from.holder, move.to.holder);
    ARRAY_PUSH(matcher->match.named_cells, move.to.holder);
  } else if (move.from.field && move.to.field) {
    propose(matcher, move.from.field->value, move.to.field->value, SAME_PLACE);
  }
}

enum { REPEATED = INT32_MAX };

// What needs no guessing: the environment, objects that both runs share, and a file's locals whose name is
// their own. A function's locals go by the closures that hold them.
static void pair_certainties(Matcher *matcher) {
  Match *match = &matcher->match;
  for (int i = 0; i < ENVIRONMENT_NODES; i++) pair(matcher, i, i);
  for (int i = 0; i < (int)match->fresh->nodes.count; i++) {
    const Node *node = fresh_node(matcher, i);
    int old = node->kind == NODE_PLAIN ? -1 : graph_find(match->old, node->id);
    if (node->of_file && map_get(&match->fresh_cells, node->content_hash) == i)
      old = map_get(&match->old_cells, node->content_hash);
    if (old < 0 || old == REPEATED) continue;
    pair(matcher, old, i);
    if (node->kind == NODE_CELL && match->old_of[i] == old) ARRAY_PUSH(match->named_cells, i);
  }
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
// reach there.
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

static void follow_all_leads(Matcher *matcher) {
  for (;;) {
    if (matcher->unexplored.count) {
      explore(matcher, matcher->unexplored.items[--matcher->unexplored.count]);
    } else if (matcher->moves_followed < matcher->match.moves.count) {
      follow_move(matcher, matcher->match.moves.items[matcher->moves_followed++]);
    } else if (matcher->heap.count) {
      const Candidate *best = heap_pop(matcher);
      pair(matcher, best->old, best->fresh);
    } else if (matcher->with_object_keys.count) {
      explore_object_keys(matcher, matcher->with_object_keys.items[--matcher->with_object_keys.count]);
    } else {
      return;
    }
  }
}

Match match_graphs(const Graph *old, Graph *fresh, const Edit *edit, const Stashes *stashes) {
  enum { MAX_ROUNDS = 8 };
  Matcher matcher = {.match = {old, fresh, edit, stashes, new_indices(fresh->nodes.count),
                               new_indices(old->nodes.count), graph_index_cells(old),
                               .fresh_cells = graph_index_cells(fresh)}};
  pair_certainties(&matcher);
  follow_all_leads(&matcher);
  for (int round = 0; round < MAX_ROUNDS; round++) {
    moves_find(&matcher.match);
    if (matcher.moves_followed == matcher.match.moves.count) break;
    follow_all_leads(&matcher);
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
  ARRAY_FREE(match->moves);
  map_free(&match->old_cells);
  map_free(&match->fresh_cells);
  map_free(&match->moved_from);
  map_free(&match->moved_to);
}

static const Field *counterpart_field(const Graph *there, const int *counterparts, int node, Value key) {
  if (counterparts[node] < 0 || (key.form == IS_OBJECT && counterparts[key.node] < 0)) return NULL;
  return graph_field(there, counterparts[node],
                     key.form == IS_OBJECT ? object_value(counterparts[key.node]) : key);
}

const Field *match_old_field(const Match *match, int fresh_node, const Field *fresh_field) {
  return counterpart_field(match->old, match->old_of, fresh_node, fresh_field->key);
}

const Field *match_fresh_field(const Match *match, int old_node, const Field *old_field) {
  return counterpart_field(match->fresh, match->fresh_of, old_node, old_field->key);
}
