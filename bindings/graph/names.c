#include "graph/names.h"

#include "base/hash.h"
#include "graph/places.h"
#include "host/environment.h"

enum { MAX_SHOWN = 12, MAX_STEPS = 6, MAX_LETTERS = 40 };

static char *prepend(char *rest, const char *separator, Span step) {
  int length = (int)(step.end - step.start);
  char *longer = string_format("%s%.*s%s", separator, length < MAX_LETTERS ? length : MAX_LETTERS,
                               length ? step.start : "", rest);
  free(rest);
  return longer;
}

// Every item of a list is called "[]", so that one edit is named once.
static char *name_of(const Graph *graph, int holder, int key) {
  char *name = string_copy("");
  for (int step = 0; step < MAX_STEPS && holder >= 0; step++) {
    const Node *node = &graph->nodes.items[holder];
    if (node->kind == NODE_CELL) return prepend(name, "", graph_cell_name(graph, holder));
    bool is_root = holder + 1 == ENVIRONMENT_GLOBALS || holder + 1 == ENVIRONMENT_LOADED || node->holder < 0;
    Span field = graph_string(graph, (Value){0, key, key < 0 ? IS_NIL : IS_PLAIN});
    name = prepend(name, !field.start ? "[]" : is_root ? "" : ".", field);
    if (is_root) return name;
    key = node->key;
    holder = node->holder;
  }
  return prepend(name, "..", (Span){0});
}

// Equal for places that have the same name, and much cheaper.
static uint64_t hash_place(const Graph *graph, int holder, int key) {
  uint64_t hash = (uintptr_t)graph;
  for (int step = 0; step < MAX_STEPS && holder >= 0; step++) {
    const Node *node = &graph->nodes.items[holder];
    hash = (hash + (uint64_t)key) * 0x9E3779B97F4A7C15;
    if (node->kind == NODE_CELL) return hash ^ hash_string(0, node->name);
    key = node->key;
    holder = node->holder;
  }
  return hash;
}

void names_add_text(Names *names, Outcome outcome, char *text) {
  __typeof__(&names->groups[0]) group = &names->groups[outcome];
  bool known = false;
  ARRAY_EACH (shown, group->shown) known |= strcmp(*shown, text) == 0;
  group->more |= !known && group->shown.count == MAX_SHOWN;
  if (known || group->more)
    free(text);
  else
    ARRAY_PUSH(group->shown, text);
}

void names_add(Names *names, Outcome outcome, const Graph *graph, int holder, Value key) {
  if (names->groups[outcome].more) return;
  int named = key.form == IS_PLAIN ? key.node : -1;
  int *seen = map_slot(&names->seen, (hash_place(graph, holder, named) + 2 * (uint64_t)outcome) | 1);
  if (*seen < 0) names_add_text(names, outcome, name_of(graph, holder, named));
  *seen = 1;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

void names_finish(Names *names, Text *line) {
  static const char *const HEADINGS[OUTCOME_COUNT] = {
      "started over",       "set aside",        "dropped", "no longer NaN", "older objects got today's value",
      "older objects lack", "still on old code"};
  for (int i = 0; i < OUTCOME_COUNT; i++) {
    __typeof__(&names->groups[0]) group = &names->groups[i];
    if (!group->shown.count) continue;
    qsort(group->shown.items, group->shown.count, sizeof(char *), compare_names);
    text_addf(line, "; %s: ", HEADINGS[i]);
    ARRAY_EACH (name, group->shown) {
      text_addf(line, "%s%s", name == group->shown.items ? "" : ", ", *name);
      free(*name);
    }
    if (group->more) text_add(line, " and more");
    ARRAY_FREE(group->shown);
  }
  map_free(&names->seen);
}
