#include "graph/likeness.h"

#include "base/hash.h"
#include "graph/access.h"
#include "lua/internals.h"

enum { SIGNATURE_DEPTH = 4, FIELDS_SAMPLED = 256 };

uint64_t code_of(const Graph *graph, int node) {
  access_push_node(graph, node);
  uint64_t code = internals_fingerprint(graph->L, 0);
  lua_pop(graph->L, 1);
  return code;
}

static int line_of(const Graph *graph, int node) {
  lua_Debug info;
  access_push_node(graph, node);
  lua_getinfo(graph->L, ">S", &info);
  return info.linedefined;
}

static float share_of_fields(const Graph *old, int old_node, const Graph *fresh, int fresh_node) {
  int old_count = old->nodes.items[old_node].count, fresh_count = fresh->nodes.items[fresh_node].count,
      seen = 0;
  float agreement = 0;
  EACH_FIELD (field, fresh, fresh_node) {
    if (seen == FIELDS_SAMPLED) break;
    seen++;
    const Field *counterpart = field->key.form == IS_OBJECT ? NULL : graph_field(old, old_node, field->key);
    if (!counterpart) continue;
    bool both_objects = counterpart->value.form == IS_OBJECT && field->value.form == IS_OBJECT;
    agreement += both_objects || same_value(counterpart->value, field->value) ? 1 : 0.5F;
  }
  if (seen == 0) return old_count == 0;
  return agreement / (float)seen * (old_count > fresh_count ? (float)fresh_count / (float)old_count : 1);
}

float likeness(const Graph *old, int old_node, const Graph *fresh, int fresh_node) {
  switch (old->nodes.items[old_node].kind) {
  case NODE_TABLE:
  case NODE_CELL:
  case NODE_CLOSURE: return share_of_fields(old, old_node, fresh, fresh_node);
  case NODE_FUNCTION: {
    float nearness = 1 / (float)(1 + abs(line_of(old, old_node) - line_of(fresh, fresh_node)));
    return (code_of(old, old_node) == code_of(fresh, fresh_node) ? 0.75F : 0) + nearness / 4;
  }
  default: return old->nodes.items[old_node].content_hash == fresh->nodes.items[fresh_node].content_hash;
  }
}

static bool look_the_same(Value a, Value b) {
  return a.form == b.form && (a.form == IS_OBJECT || a.bits == b.bits);
}

bool look_alike(const Graph *old, int old_node, const Graph *fresh, int fresh_node) {
  const Node *a = &old->nodes.items[old_node], *b = &fresh->nodes.items[fresh_node];
  if (a->kind != b->kind || a->count != b->count || a->content_hash != b->content_hash) return false;
  const Field *counterpart = graph_fields(old, old_node);
  EACH_FIELD (field, fresh, fresh_node) {
    if (!look_the_same(counterpart->key, field->key) || !look_the_same(counterpart->value, field->value))
      return false;
    counterpart++;
  }
  return true;
}

bool share_a_label(const Graph *old, int old_node, const Graph *fresh, int fresh_node) {
  EACH_FIELD (field, fresh, fresh_node) {
    if (field->value.form != IS_PLAIN || field->key.form != IS_PLAIN ||
        !fresh->nodes.items[field->value.node].name)
      continue;
    const Field *counterpart = graph_field(old, old_node, field->key);
    if (counterpart && same_value(counterpart->value, field->value)) return true;
  }
  return false;
}

// NOLINTBEGIN(misc-no-recursion): SIGNATURE_DEPTH bounds it
static uint64_t node_signature(const Graph *graph, int node, int depth, uint64_t *memo);

static uint64_t value_signature(const Graph *graph, Value value, int depth, uint64_t *memo) {
  if (value.form != IS_OBJECT) return value.bits + value.form;
  return depth > 0 ? node_signature(graph, value.node, depth - 1, memo) : 0;
}

static uint64_t node_signature(const Graph *graph, int node, int depth, uint64_t *memo) {
  uint64_t *known = &memo[(size_t)node * SIGNATURE_DEPTH + (size_t)depth];
  if (*known) return *known;
  const Node *described = &graph->nodes.items[node];
  uint64_t sum = described->kind == NODE_FUNCTION ? code_of(graph, node) : described->content_hash;
  EACH_FIELD (field, graph, node) {
    // The globals, which every function holds, would make any edit change every signature.
    if (described->kind == NODE_CELL && strcmp(described->name, "_ENV") == 0) break;
    uint64_t pair[] = {value_signature(graph, field->key, depth, memo),
                       value_signature(graph, field->value, depth, memo)};
    sum += hash_bytes(0, pair, sizeof pair);
  }
  return *known = sum | 1;
}
// NOLINTEND(misc-no-recursion)

uint64_t signature(const Graph *graph, Value value, uint64_t **memo) {
  if (!*memo) *memo = memory_new(graph->nodes.count, SIGNATURE_DEPTH * sizeof **memo);
  return value_signature(graph, value, SIGNATURE_DEPTH, *memo);
}
