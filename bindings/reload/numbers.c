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
  bool mends;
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

// Returns `bad` itself where the top level asks for that, and for an infinity that was never anything else.
static Number find_good_value(Mender *mender, int node, const Field *field, int component, Number bad) {
  if (!mender->fresh_of) build_indices(mender);
  const Graph *fresh = mender->merge->plan->match->fresh;
  const Field *start = mender->fresh_of[node] < 0 || field->key.form == IS_OBJECT
                           ? NULL
                           : graph_field(fresh, mender->fresh_of[node], field->key);
  double initial[4] = {0};
  if (start) read_components(fresh, start->value, initial);
  if (!isfinite(initial[component])) return bad;
  int known = map_get(&mender->by_place, bad.place);
  if (known >= 0) return mender->last->items[known];
  if (!start && isinf(bad.value)) return bad;
  return (Number){bad.place, initial[component], start && start->value.form == IS_INTEGER};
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
                       int count, bool is_integer) {
  lua_State *L = mender->graph->L;
  if (!is_still_there(mender->graph, node, field)) return;
  access_push(mender->graph, field->key);
  lua_Integer whole;
  if (count > 1)
    vector_push(L, count, components);
  else if (is_integer && lua_numbertointeger(components[0], &whole))
    lua_pushinteger(L, whole);
  else
    lua_pushnumber(L, components[0]);
  access_set(mender->graph, node);
  names_add(mender->merge->names, MENDED, mender->graph, node, field->key);
}

static bool is_suspect(Value value) {
  static const uint64_t EXPONENT = 0x7FF0000000000000;
  return value.form == IS_PLAIN || (value.form == IS_FLOAT && (value.bits & EXPONENT) == EXPONENT);
}

static bool holds_nan(const Graph *graph, int node) {
  EACH_FIELD (field, graph, node) {
    double components[4];
    for (int i = is_suspect(field->value) ? read_components(graph, field->value, components) : 0; i-- > 0;)
      if (isnan(components[i])) return true;
  }
  return false;
}

// An infinity by itself may be meant, but beside a NaN it is a stage of the same overflow.
static void visit(Mender *mender, int node, const Field *field, bool is_beside_nan) {
  if (!is_beside_nan && mender->next.count == MAX_REMEMBERED) return;
  double components[4];
  int count = read_components(mender->graph, field->value, components);
  bool is_mended = false, is_integer = field->value.form == IS_INTEGER;
  for (int i = 0; i < count; i++) {
    Number number = {place_of(mender, node, field, i), components[i], is_integer};
    if (!isfinite(number.value) && is_beside_nan) {
      number = find_good_value(mender, node, field, i, number);
      components[i] = number.value;
      is_integer = number.is_integer;
      is_mended |= isfinite(number.value);
    }
    if (isfinite(number.value) && mender->next.count < MAX_REMEMBERED) ARRAY_PUSH(mender->next, number);
  }
  if (is_mended && mender->mends) write_back(mender, node, field, components, count, is_integer);
}

Numbers numbers_mend(const Merge *merge, const Numbers *last) {
  Mender mender = {merge, merge->plan->snapshot->graph, last,
                   .mends = merge->plan->match->edit->changes_code};
  for (int i = 0; i < (int)merge->plan->snapshot->reachable; i++) {
    NodeKind kind = mender.graph->nodes.items[i].kind;
    if (kind != NODE_TABLE && kind != NODE_CELL) continue;
    bool has_nan = holds_nan(mender.graph, i);
    EACH_FIELD (field, mender.graph, i) visit(&mender, i, field, has_nan);
  }
  map_free(&mender.by_place);
  free(mender.fresh_of);
  return mender.next;
}
