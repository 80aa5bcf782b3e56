#include "reload/numbers.h"

#include "graph/access.h"
#include "lua/vector.h"

#include <math.h>

// Those nearest to the variables come first.
enum { MAX_REMEMBERED = 1 << 16 };

typedef struct {
  const Merge *merge;
  const Graph *graph;
  const Numbers *last;
  Map by_place;  // positions in `last`, once one is needed
  int *fresh_of; // for each running node, likewise
  Numbers next;
  bool mends, mends_infinity;
} Mender;

static uint64_t place_of(const Mender *mender, int node, const Field *field, int component) {
  uint64_t key = graph_identity(mender->graph, field->key);
  return (((uintptr_t)mender->graph->nodes.items[node].id + (uint64_t)component) * 0x9E3779B97F4A7C15 +
          key * 2) |
         1;
}

// A number has one, and anything but a number or a vector has none.
static int read_components(const Graph *graph, Value value, double components[4]) {
  if (value.form == IS_INTEGER) components[0] = (double)(lua_Integer)value.bits;
  if (value.form == IS_FLOAT) memcpy(components, &(uint64_t){value.bits}, sizeof(double));
  if (value.form != IS_PLAIN) return value.form == IS_INTEGER || value.form == IS_FLOAT;
  if (graph->nodes.items[value.node].kind != NODE_USERDATA) return 0;
  access_push(graph, value);
  const Vector *vector = vector_test(graph->L, -1);
  lua_pop(graph->L, 1);
  if (vector) memcpy(components, vector->values, sizeof vector->values);
  return vector ? vector->size : 0;
}

static void build_indices(Mender *mender) {
  const Plan *plan = mender->merge->plan;
  for (size_t i = 0; i < mender->last->count; i++)
    *map_slot(&mender->by_place, mender->last->items[i].place) = (int)i;
  mender->fresh_of = new_indices(mender->graph->nodes.count);
  ARRAY_EACH (node, plan->order)
    if (plan_keeps(plan, *node)) mender->fresh_of[plan->verdicts[*node].running] = *node;
}

// Returns `bad` itself where that is what the top level asks for.
static double find_good_value(Mender *mender, int node, const Field *field, int component, double bad) {
  if (!mender->fresh_of) build_indices(mender);
  const Graph *fresh = mender->merge->plan->match->fresh;
  const Field *start = mender->fresh_of[node] < 0 || field->key.form == IS_OBJECT
                           ? NULL
                           : graph_field(fresh, mender->fresh_of[node], field->key);
  double initial[4] = {0};
  if (start) read_components(fresh, start->value, initial);
  if (!isfinite(initial[component])) return bad;
  int known = map_get(&mender->by_place, place_of(mender, node, field, component));
  return known >= 0 ? mender->last->items[known].value : initial[component];
}

// The merge may have written a new initial value here, or moved a list's items.
static bool is_still_there(const Graph *graph, int node, const Field *field) {
  access_push(graph, field->key);
  access_get(graph, node);
  access_push(graph, field->value);
  bool same =
      lua_rawequal(graph->L, -1, -2) || (!lua_rawequal(graph->L, -1, -1) && !lua_rawequal(graph->L, -2, -2));
  lua_pop(graph->L, 2);
  return same;
}

static void write_back(const Mender *mender, int node, const Field *field, const double *components,
                       int count) {
  lua_State *L = mender->graph->L;
  if (!is_still_there(mender->graph, node, field)) return;
  access_push(mender->graph, field->key);
  lua_Integer whole;
  if (count > 1)
    vector_push(L, count, components);
  else if (components[0] == floor(components[0]) && lua_numbertointeger(components[0], &whole))
    lua_pushinteger(L, whole);
  else
    lua_pushnumber(L, components[0]);
  access_set(mender->graph, node);
  names_add(mender->merge->names, MENDED, mender->graph, node, field->key);
}

static void visit(Mender *mender, int node, const Field *field) {
  static const uint64_t EXPONENT = 0x7FF0000000000000;
  bool is_suspect = field->value.form == IS_PLAIN ||
                    (field->value.form == IS_FLOAT && (field->value.bits & EXPONENT) == EXPONENT);
  if (!is_suspect && mender->next.count == MAX_REMEMBERED) return;
  double components[4];
  int count = read_components(mender->graph, field->value, components);
  bool is_mended = false;
  for (int i = 0; i < count; i++) {
    if (!isfinite(components[i])) {
      if (isinf(components[i]) && !mender->mends_infinity) continue;
      components[i] = find_good_value(mender, node, field, i, components[i]);
      is_mended |= isfinite(components[i]);
    }
    if (isfinite(components[i]) && mender->next.count < MAX_REMEMBERED)
      ARRAY_PUSH(mender->next, (Number){place_of(mender, node, field, i), components[i]});
  }
  if (is_mended && mender->mends) write_back(mender, node, field, components, count);
}

Numbers numbers_mend(const Merge *merge, const Numbers *last) {
  static const char HUGE_NAME[] = "huge";
  const Edit *edit = merge->plan->match->edit;
  Mender mender = {merge, merge->plan->snapshot->graph, last, .mends = edit->changes_code};
  mender.mends_infinity =
      !syntax_uses(&edit->fresh, name_hash((Span){HUGE_NAME, HUGE_NAME + strlen(HUGE_NAME)})).as_field;
  for (int i = 0; i < (int)merge->plan->snapshot->reachable; i++) {
    NodeKind kind = mender.graph->nodes.items[i].kind;
    if (kind != NODE_TABLE && kind != NODE_CELL) continue;
    EACH_FIELD (field, mender.graph, i) visit(&mender, i, field);
  }
  map_free(&mender.by_place);
  free(mender.fresh_of);
  return mender.next;
}
