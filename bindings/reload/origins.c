#include "reload/origins.h"

#include "host/environment.h"

// What speaks for a constructor, beyond one point for each of its keys.
enum { UNFIT = -1000, FOR_CLASS = 1000, FOR_HOLDER = 2, FOR_STRING = 3, MAX_ANCESTORS = 16 };

typedef struct {
  int constructor, score;
} Fit;

// Tables with the same keys, metatable and holder.
typedef ARRAY(Fit) Fits;

typedef struct {
  const Plan *plan;
  const Graph *graph;
  const Syntax *program;
  const Constructors *constructors;
  Map *neighbours; // for each constructor, once needed
  ARRAY(Fits) shapes;
  Map by_shape;
} Finder;

static Value member_key(const Member *member) { return (Value){member->name, -1, IS_PLAIN}; }

static const Word *value_word(const Finder *finder, const Member *member) {
  return &finder->program->words.items[finder->program->words.items[member->word].value];
}

// The running table in the variable that the constructor names as its class, or -1.
static int class_of(const Finder *finder, const Constructor *constructor) {
  const Match *match = finder->plan->match;
  if (!constructor->class.start) return -1;
  const char *path =
      finder->program->files.items[finder->program->words.items[constructor->anchor].file].path;
  int cell = graph_find_cell(&match->old_cells, path, constructor->class);
  const Field *field = cell >= 0
                           ? graph_fields(match->old, cell)
                           : graph_field(match->old, ENVIRONMENT_GLOBALS - 1, name_value(constructor->class));
  if (field && graph_is_table(match->old, field->value))
    return plan_running_holder(finder->plan, field->value.node);
  // No function may use the class's local, but then it holds the very function.
  int name = syntax_function_name(finder->program,
                                  word_is(&finder->program->words.items[constructor->anchor], "function")
                                      ? constructor->anchor
                                      : finder->program->words.items[constructor->anchor].function);
  for (int i = 0; name >= 0 && i < (int)match->old->nodes.count; i++) {
    const Field *method =
        match->old->nodes.items[i].kind == NODE_TABLE
            ? graph_field(match->old, i, name_value(word_last_name(&finder->program->words.items[name])))
            : NULL;
    if (method &&
        graph_is_defined_at(match->old, method->value, path, finder->program->words.items[name].line))
      return plan_running_holder(finder->plan, i);
  }
  return -1;
}

static int table_field(const Graph *graph, int node, const char *name) {
  const Field *field = graph_field(graph, node, name_value((Span){name, name + strlen(name)}));
  return field && graph_is_table(graph, field->value) ? field->value.node : -1;
}

static bool inherits(const Graph *graph, int node, int class) {
  for (int step = 0; step < MAX_ANCESTORS && node >= 0; step++) {
    int metatable = graph->nodes.items[node].metatable,
        index = metatable < 0 ? -1 : table_field(graph, metatable, "__index");
    if (metatable == class || index == class) return true;
    int next = index >= 0 ? index : metatable;
    node = next >= 0 && next != node ? next : table_field(graph, node, "super");
    if (node == class) return true;
  }
  return false;
}

static bool may_be_nil(const Word *value) { return value->kind == WORD_PATH || word_is(value, "nil"); }

static int score_keys(const Finder *finder, const Constructor *constructor, int node) {
  int found = 0, missing = 0;
  for (const Member *member = constructor->members; member < constructor->members + constructor->count;
       member++) {
    bool is_there = graph_field(finder->graph, node, member_key(member)) != NULL;
    found += is_there;
    missing += is_there || word_is(value_word(finder, member), "nil") ? 0
               : may_be_nil(value_word(finder, member))               ? 1
                                                                      : 2;
  }
  return 2 * missing > found ? UNFIT : found - missing;
}

static bool is_stored_in(const Finder *finder, int index, uint64_t holder) {
  Map *names = &finder->neighbours[index];
  if (!names->count) {
    *names = constructor_neighbours(finder->program, &finder->constructors->list.items[index]);
    *map_slot(names, 2) = 1; // no name has this key, which marks the set as made
  }
  return map_get(names, holder | 1) >= 0;
}

static Fits find_fits(const Finder *finder, const int *classes, int node, uint64_t holder) {
  Fits fits = {0};
  for (int i = 0; i < (int)finder->constructors->list.count; i++) {
    const Constructor *constructor = &finder->constructors->list.items[i];
    int score = score_keys(finder, constructor, node);
    if (classes[i] >= 0) {
      if (score != UNFIT && inherits(finder->graph, node, classes[i])) ARRAY_PUSH(fits, (Fit){i, FOR_CLASS});
    } else if (score > 0 || (score == 0 && !graph_list(finder->graph, node).count)) {
      bool is_stored = is_stored_in(finder, i, holder);
      // Having a small part of a table's keys is no sign of having made it.
      if (is_stored || (score > 0 && 2 * score >= finder->graph->nodes.items[node].count) || score > 2)
        ARRAY_PUSH(fits, (Fit){i, score + is_stored * FOR_HOLDER});
    }
  }
  return fits;
}

static const Fits *fits_of(Finder *finder, const int *classes, int node) {
  uint64_t holder = name_hash(graph_name(finder->graph, node)),
           shape = holder + (uint64_t)finder->graph->nodes.items[node].metatable;
  EACH_FIELD (field, finder->graph, node)
    if (field->key.form == IS_PLAIN) shape = shape * 0x9E3779B97F4A7C15 + field->key.bits;
  int *slot =
      map_slot(&finder->by_shape, (shape + 2 * (finder->graph->nodes.items[node].count > 0 &&
                                                graph_fields(finder->graph, node)->key.form == IS_INTEGER)) |
                                      1);
  if (*slot < 0) {
    *slot = (int)finder->shapes.count;
    ARRAY_PUSH(finder->shapes, find_fits(finder, classes, node, holder));
  }
  return &finder->shapes.items[*slot];
}

// A field such as `kind = "enemy"`, which nothing else sets, tells much.
static int score_strings(const Finder *finder, const Fit *fit, int node) {
  const Constructor *constructor = &finder->constructors->list.items[fit->constructor];
  int score = fit->score;
  for (const Member *member = constructor->members;
       score < FOR_CLASS && member < constructor->members + constructor->count; member++) {
    const Word *value = value_word(finder, member);
    const Field *field = value->kind == WORD_STRING && !word_is(value + 1, "..")
                             ? graph_field(finder->graph, node, member_key(member))
                             : NULL;
    if (field) score += field->value.bits == value->hash ? FOR_STRING : -FOR_STRING;
  }
  return score;
}

// A class's table has been through each of its ancestors' constructors; any other has had one, the fittest.
static void assign(const Finder *finder, const Fits *fits, int node, Instances *instances) {
  int best = UNFIT;
  ARRAY_EACH (fit, *fits) {
    int score = fits->count > 1 ? score_strings(finder, fit, node) : best;
    if (score > best) best = score;
  }
  ARRAY_EACH (fit, *fits)
    if (fits->count == 1 || score_strings(finder, fit, node) == best)
      ARRAY_PUSH(instances[fit->constructor], node);
}

Instances *origins_find(const Plan *plan, const Constructors *constructors) {
  size_t count = constructors->list.count;
  Finder finder = {plan,
                   plan->snapshot->graph,
                   &plan->match->edit->old,
                   constructors,
                   memory_new(count + 1, sizeof(Map)),
                   {0},
                   {0}};
  Instances *instances = memory_new(count + 1, sizeof *instances);
  int *classes = new_indices(count);
  for (size_t i = 0; i < count; i++) classes[i] = class_of(&finder, &constructors->list.items[i]);
  for (int node = 0; count && node < (int)plan->snapshot->reachable; node++)
    if (finder.graph->nodes.items[node].kind == NODE_TABLE && !plan->is_top_levels[node])
      assign(&finder, fits_of(&finder, classes, node), node, instances);
  for (size_t i = 0; i < count; i++) map_free(&finder.neighbours[i]);
  ARRAY_EACH (fits, finder.shapes) ARRAY_FREE(*fits);
  ARRAY_FREE(finder.shapes);
  map_free(&finder.by_shape);
  free(finder.neighbours);
  free(classes);
  return instances;
}
