#include "reload/names.h"

#include "base/hash.h"
#include "host/environment.h"
#include "reload/access.h"

enum { MAX_SHOWN = 12, MAX_STEPS = 6 };

static char *prepend(char *rest, const char *separator, const char *step) {
  char *longer = string_format("%s%.40s%s", separator, step, rest);
  free(rest);
  return longer;
}

// Every item of a list is called "[]", so that one edit is named once.
static char *prepend_key(char *rest, const Graph *graph, const Field *field, bool is_root) {
  if (!field) return prepend(rest, "", "(metatable)");
  access_push(graph, field->key);
  if (lua_type(graph->L, -1) == LUA_TSTRING)
    rest = prepend(rest, is_root ? "" : ".", lua_tostring(graph->L, -1));
  else
    rest = prepend(rest, "", "[]");
  lua_pop(graph->L, 1);
  return rest;
}

static char *name_of(const Plan *plan, int holder, const Field *field) {
  const Graph *graph = plan->match->fresh;
  char *name = string_copy("");
  for (int step = 0; step < MAX_STEPS && holder >= 0; step++) {
    const Node *node = &graph->nodes.items[holder];
    if (node->kind == NODE_CELL) return prepend(name, "", node->name);
    bool is_root = holder + 1 == ENVIRONMENT_GLOBALS || holder + 1 == ENVIRONMENT_LOADED;
    name = prepend_key(name, graph, field, is_root);
    if (is_root) return name;
    field = plan->verdicts[holder].place;
    holder = plan->verdicts[holder].holder;
  }
  return prepend(name, "", "..");
}

// Equal for places that have the same name, and much cheaper.
static uint64_t hash_place(const Plan *plan, int holder, const Field *field) {
  uint64_t steps[MAX_STEPS + 1] = {0};
  for (int step = 0; step < MAX_STEPS && holder >= 0; step++) {
    steps[step] = field && field->key.form == IS_PLAIN ? field->key.bits : field != NULL;
    steps[MAX_STEPS] = plan->match->fresh->nodes.items[holder].content_hash;
    if (plan->match->fresh->nodes.items[holder].kind == NODE_CELL) break;
    field = plan->verdicts[holder].place;
    holder = plan->verdicts[holder].holder;
  }
  return hash_bytes(0, steps, sizeof steps) | 1;
}

void names_add(Names *names, const Plan *plan, int holder, const Field *field) {
  if (names->more) return;
  int *seen = map_slot(&names->seen, hash_place(plan, holder, field));
  if (*seen > 0) return;
  *seen = 1;
  char *name = name_of(plan, holder, field);
  bool known = false;
  ARRAY_EACH (shown, names->shown) known |= strcmp(*shown, name) == 0;
  names->more = !known && names->shown.count == MAX_SHOWN;
  if (known || names->more)
    free(name);
  else
    ARRAY_PUSH(names->shown, name);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

void names_finish(Names *names, Text *line) {
  if (names->shown.count) qsort(names->shown.items, names->shown.count, sizeof(char *), compare_names);
  ARRAY_EACH (name, names->shown) {
    text_addf(line, "%s%s", name == names->shown.items ? "; started over: " : ", ", *name);
    free(*name);
  }
  if (names->more) text_add(line, " and more");
  ARRAY_FREE(names->shown);
  map_free(&names->seen);
}
