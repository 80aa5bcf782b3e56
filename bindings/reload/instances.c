#include "reload/instances.h"

#include "formats/lua/initializer.h"
#include "graph/access.h"
#include "host/interpreter.h"
#include "lua/vector.h"
#include "reload/origins.h"

#include <lauxlib.h>

// One field of one constructor. With no `old` it is new, and with no `fresh` it has been deleted.
typedef struct {
  const Constructor *old_constructor, *constructor;
  const Member *old, *fresh;
  const Instances *instances;
  bool is_edited;
  bool reads_table;
} Change;

struct Refit {
  const Merge *merge;
  const Edit *edit;
  const Graph *graph;
  Constructors old, fresh;
  Instances *instances;
  ARRAY(Change) changes;
  int former; // a registry reference: for each change, the old value, or a list of one for each instance
};

static const Word *word_of(const Syntax *program, const Member *member) {
  return &program->words.items[member->word];
}

static void push_name(lua_State *L, Span name) {
  lua_pushlstring(L, name.start, (size_t)(name.end - name.start));
}

// The fresh constructor that has most of an old one's members, or else its anchor.
static const Constructor *follow_constructor(const Refit *refit, const Constructor *old) {
  const int *fresh_of = refit->edit->alignment.fresh_of;
  const Constructor *best = constructors_at(&refit->fresh, fresh_of[old->anchor]);
  int best_votes = 0;
  ARRAY_EACH (fresh, refit->fresh.list) {
    int votes = fresh->anchor == fresh_of[old->anchor];
    for (int i = 0; i < old->count && fresh->count; i++) {
      int word = fresh_of[old->members[i].word];
      if (word < fresh->members[0].word || word > fresh->members[fresh->count - 1].word) continue;
      for (int j = 0; j < fresh->count; j++) votes += fresh->members[j].word == word;
    }
    if (votes > best_votes) best = fresh, best_votes = votes;
  }
  return best;
}

// A field with a new name and a new initial value is another field, as a variable would be.
static bool is_replaced(const Refit *refit, const Rename *rename) {
  bool is_edited = false;
  ARRAY_EACH (member, refit->fresh.members) {
    int old = refit->edit->alignment.old_of[member->word];
    if (member->name != rename->to_hash || old < 0 ||
        name_hash(word_last_name(&refit->edit->old.words.items[old])) != rename->from_hash)
      continue;
    if (edit_keeps_expression(refit->edit, word_of(&refit->edit->fresh, member)->value)) return false;
    is_edited = true;
  }
  return is_edited;
}

static const Member *old_member(const Refit *refit, const Change *change, const Member *fresh) {
  const Member *same = constructor_member(change->old_constructor, fresh->name);
  const Rename *rename = same ? NULL : renames_to(&refit->edit->names, fresh->name);
  return rename && !constructor_member(change->constructor, rename->from_hash) && !is_replaced(refit, rename)
             ? constructor_member(change->old_constructor, rename->from_hash)
             : same;
}

static void list_changes(Refit *refit, const Constructor *old, const Instances *instances) {
  Change change = {old, follow_constructor(refit, old), .instances = instances};
  if (!change.constructor) return;
  for (int i = 0; i < change.constructor->count; i++) {
    change.fresh = &change.constructor->members[i];
    change.old = old_member(refit, &change, change.fresh);
    change.is_edited = !edit_keeps_expression(refit->edit, word_of(&refit->edit->fresh, change.fresh)->value);
    if (constructor_member(change.constructor, change.fresh->name) == change.fresh)
      ARRAY_PUSH(refit->changes, change);
  }
  for (int i = 0; i < old->count; i++) {
    const Rename *rename = renames_from(&refit->edit->names, old->members[i].name);
    if (!constructor_member(change.constructor, old->members[i].name) &&
        !(rename && constructor_member(change.constructor, rename->to_hash) && !is_replaced(refit, rename)))
      ARRAY_PUSH(refit->changes,
                 (Change){old, change.constructor, &old->members[i], NULL, instances, true, false});
  }
}

typedef struct {
  const Refit *refit;
  const Change *change;
  const Map *cells;
  bool is_old;
} Context;

static bool is_captured(const char *path, Span name, const void *context) {
  return graph_find_cell(((const Context *)context)->cells, path, name) >= 0;
}

static bool is_present(const Member *member, const void *pointer) {
  const Context *context = pointer;
  return context->is_old || member < context->change->fresh ||
         old_member(context->refit, context->change, member);
}

static Span former_field(Span local, const void *pointer) {
  const Context *context = pointer;
  const Syntax *old = &context->refit->edit->old;
  const Constructor *constructor = context->change->old_constructor;
  for (int i = 0; !context->change->old && i < constructor->count; i++) {
    const Word *member = word_of(old, &constructor->members[i]);
    if (span_equals(old->words.items[member->value].span, local) &&
        syntax_skip_expression(old, member->value) == member->value + 1)
      return word_last_name(member);
  }
  return (Span){0};
}

// Pushes a function from a table to the field's value under the old or the new code, if there can be one.
static bool push_initializer(lua_State *L, const Refit *refit, const Change *change, bool is_old,
                             Initializer *initializer) {
  const Match *match = refit->merge->plan->match;
  const Graph *graph = is_old ? match->old : match->fresh;
  const Member *member = is_old ? change->old : change->fresh;
  Context context = {refit, change, is_old ? &match->old_cells : &match->fresh_cells, is_old};
  InitializerSource source = {is_old ? &refit->edit->old : &refit->edit->fresh,
                              is_old ? change->old_constructor : change->constructor,
                              is_captured,
                              is_present,
                              former_field,
                              &context};
  bool written = initializer_write(&source, member, initializer),
       loaded = written && luaL_loadbufferx(L, initializer->code.chars, initializer->code.length,
                                            "=constructor", "t") == LUA_OK;
  free(initializer->code.chars);
  if (written && !loaded) lua_pop(L, 1);
  if (!loaded) return false;
  lua_call(L, 0, 1);
  const char *name, *path = source.program->files.items[word_of(source.program, member)->file].path;
  for (int n = 1; (name = lua_getupvalue(L, -1, n)); n++) {
    int cell = graph_find_cell(context.cells, path, (Span){name, name + strlen(name)});
    if (cell >= 0) access_push_node(graph, cell);
    if (cell >= 0) lua_xmove(graph->L, L, 1);
    if (cell >= 0) lua_upvaluejoin(L, -3, n, -1, graph->nodes.items[cell].upvalue);
    lua_pop(L, 1 + (cell >= 0));
  }
  return true;
}

static void push_instance(lua_State *L, const Refit *refit, int node) {
  access_push_node(refit->graph, node);
  lua_xmove(refit->graph->L, L, 1);
}

// Pushes the result, or nil for an error. An initializer that is no function is its own result.
static bool run_initializer(lua_State *L, const Refit *refit, int initializer, int node) {
  lua_pushvalue(L, initializer);
  if (!lua_isfunction(L, -1)) return true;
  push_instance(L, refit, node);
  if (lua_pcall(L, 1, 1, 0) == LUA_OK) return true;
  lua_pop(L, 1);
  lua_pushnil(L);
  return false;
}

static int compute_former_values(lua_State *L) {
  Refit *refit = lua_touserdata(L, 1);
  lua_rawgeti(L, LUA_REGISTRYINDEX, refit->former);
  for (size_t i = 0; i < refit->changes.count; lua_settop(L, 2), i++) {
    Change *change = &refit->changes.items[i];
    Initializer initializer;
    if (!change->old || !push_initializer(L, refit, change, true, &initializer) || !initializer.is_pure ||
        initializer.is_momentary || !(change->is_edited || initializer.reads_variables))
      continue;
    change->reads_table = initializer.reads_table;
    lua_newtable(L);
    for (size_t n = 0; n < (initializer.reads_table ? change->instances->count : 1); n++) {
      run_initializer(L, refit, 3, change->instances->items[n]);
      lua_rawseti(L, -2, (lua_Integer)n + 1);
    }
    lua_rawseti(L, 2, (lua_Integer)i + 1);
  }
  return 0;
}

static void run_guarded(Refit *refit, lua_CFunction work) {
  Fault ignored;
  if (!refit->changes.count) return;
  lua_pushlightuserdata(refit->graph->L, refit);
  interpreter_call(refit->graph->L, work, 1, 0, &ignored);
}

Refit *instances_survey(const Merge *merge) {
  Refit *refit = memory_new(1, sizeof *refit);
  const Edit *edit = merge->plan->match->edit;
  *refit = (Refit){merge,
                   edit,
                   merge->plan->snapshot->graph,
                   constructors_find(&edit->old),
                   constructors_find(&edit->fresh),
                   .former = 0};
  refit->instances = origins_find(merge->plan, &refit->old);
  for (size_t i = 0; i < refit->old.list.count; i++)
    if (refit->instances[i].count) list_changes(refit, &refit->old.list.items[i], &refit->instances[i]);
  lua_newtable(refit->graph->L);
  refit->former = luaL_ref(refit->graph->L, LUA_REGISTRYINDEX);
  run_guarded(refit, compute_former_values);
  return refit;
}

static void rename_field(const Graph *graph, int node, Span from, Span to) {
  lua_State *L = graph->L;
  access_push_node(graph, node);
  push_name(L, to);
  lua_pushvalue(L, -1);
  bool is_free = lua_rawget(L, -3) == LUA_TNIL;
  lua_pop(L, 1);
  push_name(L, from);
  if (lua_rawget(L, -3) != LUA_TNIL && is_free) {
    lua_rawset(L, -3);
    push_name(L, from);
    lua_pushnil(L);
    lua_rawset(L, -3);
  } else {
    lua_pop(L, 2);
  }
  lua_pop(L, 1);
}

// A field whose old name is set nowhere any more is renamed in every table, however that was made.
static void rename_everywhere(const Refit *refit) {
  const Edit *edit = refit->edit;
  ARRAY_EACH (rename, edit->names.list) {
    NameUses before = syntax_uses(&edit->old, rename->from_hash),
             after = syntax_uses(&edit->fresh, rename->from_hash);
    if (!before.as_field || !before.assignments || after.as_field || after.as_string ||
        !syntax_uses(&edit->fresh, rename->to_hash).as_field || is_replaced(refit, rename))
      continue;
    lua_State *L = refit->graph->L;
    push_name(L, rename->from);
    bool is_in_use = graph_find(refit->merge->plan->match->fresh, lua_topointer(L, -1)) >= 0;
    lua_pop(L, 1);
    for (int node = ENVIRONMENT_NODES; node < (int)refit->merge->plan->snapshot->reachable; node++) {
      if (refit->graph->nodes.items[node].kind != NODE_TABLE ||
          !graph_field(refit->graph, node, name_value(rename->from)))
        continue;
      const Graph *fresh = refit->merge->plan->match->fresh;
      int made = is_in_use ? graph_find(fresh, refit->graph->nodes.items[node].id) : -1;
      if (made < 0 || !graph_field(fresh, made, name_value(rename->from)))
        rename_field(refit->graph, node, rename->from, rename->to);
    }
  }
}

static bool are_plainly_equal(lua_State *L, int a, int b) {
  if (lua_type(L, a) != LUA_TUSERDATA) return lua_rawequal(L, a, b);
  const Vector *u = vector_test(L, a), *v = vector_test(L, b);
  for (int i = 0; u && v && i < 4; i++)
    if (u->values[i] != v->values[i]) return false;
  return (u && v) || lua_rawequal(L, a, b);
}

static bool is_part_of(lua_State *L, int a, int b) {
  int top = lua_gettop(L);
  bool same = true;
  for (lua_pushnil(L); same && lua_next(L, a); lua_settop(L, top + 1)) {
    lua_pushvalue(L, -2);
    lua_rawget(L, b);
    same = are_plainly_equal(L, top + 2, top + 3);
  }
  lua_settop(L, top);
  return same;
}

// With `by_contents`, tables such as colours are compared one level deep.
static bool are_equal(lua_State *L, int a, int b, bool by_contents) {
  if (are_plainly_equal(L, a, b)) return true;
  return by_contents && lua_istable(L, a) && lua_istable(L, b) && is_part_of(L, a, b) && is_part_of(L, b, a);
}

// The stack while a change is made.
enum { FORMER_VALUES = 2, FORMER, KEY, INITIALIZER, TABLE, HELD, BEFORE, AFTER };

static bool is_braces(const Syntax *program, const Member *member) {
  return word_is(&program->words.items[word_of(program, member)->value], "{");
}

// Returns false if the table is left without a new field.
static bool change_instance(lua_State *L, const Refit *refit, const Change *change, size_t n) {
  int node = change->instances->items[n];
  lua_settop(L, INITIALIZER);
  push_instance(L, refit, node);
  lua_pushvalue(L, KEY);
  bool is_missing = lua_rawget(L, TABLE) == LUA_TNIL;
  if (change->old) {
    bool by_contents = is_braces(&refit->edit->old, change->old);
    if (lua_rawgeti(L, FORMER, change->reads_table ? (lua_Integer)n + 1 : 1) == LUA_TNIL &&
        change->reads_table)
      return true;
    if (!are_equal(L, HELD, BEFORE, by_contents)) return true;
    if (!change->fresh) lua_pushnil(L);
    if (change->fresh &&
        (!run_initializer(L, refit, INITIALIZER, node) || are_equal(L, BEFORE, AFTER, by_contents)))
      return true;
  } else if (!is_missing || lua_isnil(L, INITIALIZER) || !run_initializer(L, refit, INITIALIZER, node)) {
    return !is_missing;
  }
  lua_pushvalue(L, KEY);
  lua_insert(L, -2);
  lua_rawset(L, TABLE);
  return true;
}

static void make_change(lua_State *L, const Refit *refit, size_t index) {
  const Change *change = &refit->changes.items[index];
  const Syntax *program = change->fresh ? &refit->edit->fresh : &refit->edit->old;
  Span name = word_last_name(word_of(program, change->fresh ? change->fresh : change->old));
  if (lua_rawgeti(L, FORMER_VALUES, (lua_Integer)index + 1) == LUA_TNIL && change->old) return;
  push_name(L, name);
  Initializer initializer = {0};
  if (!change->fresh || !push_initializer(L, refit, change, false, &initializer)) lua_pushnil(L);
  if (change->old && change->fresh && (lua_isnil(L, INITIALIZER) || initializer.is_momentary)) return;
  if (change->old && change->fresh && !change->reads_table && !initializer.reads_table &&
      initializer.is_pure) {
    lua_rawgeti(L, FORMER, 1);
    run_initializer(L, refit, INITIALIZER, change->instances->items[0]);
    if (are_equal(L, INITIALIZER + 1, INITIALIZER + 2, is_braces(&refit->edit->old, change->old))) return;
  }
  if (initializer.is_pure && !initializer.reads_table &&
      !lua_isnil(L, INITIALIZER)) { // one result may serve all
    lua_settop(L, INITIALIZER);
    bool is_shared = run_initializer(L, refit, INITIALIZER, change->instances->items[0]) &&
                     !lua_isnil(L, -1) && !lua_istable(L, -1) && !lua_isfunction(L, -1);
    if (is_shared) lua_replace(L, INITIALIZER);
  }
  bool complete = true;
  for (size_t n = 0; n < change->instances->count; n++) complete &= change_instance(L, refit, change, n);
  bool is_replacement = change->fresh && !change->old && renames_to(&refit->edit->names, change->fresh->name);
  if (complete && !initializer.is_momentary && !is_replacement) return;
  Outcome outcome = initializer.is_momentary ? ESTIMATED : STARTED_OVER;
  names_add_text(refit->merge->names, complete ? outcome : LEFT_LACKING,
                 string_slice(name.start, (size_t)(name.end - name.start)));
}

static int make_changes(lua_State *L) {
  const Refit *refit = lua_touserdata(L, 1);
  lua_rawgeti(L, LUA_REGISTRYINDEX, refit->former);
  for (size_t i = 0; i < refit->changes.count; lua_settop(L, FORMER_VALUES), i++) make_change(L, refit, i);
  return 0;
}

void instances_refit(Refit *refit) {
  rename_everywhere(refit);
  ARRAY_EACH (change, refit->changes) {
    if (!change->old || !change->fresh || change->old->name == change->fresh->name) continue;
    ARRAY_EACH (node, *change->instances)
      rename_field(refit->graph, *node, word_last_name(word_of(&refit->edit->old, change->old)),
                   word_last_name(word_of(&refit->edit->fresh, change->fresh)));
  }
  run_guarded(refit, make_changes);
  luaL_unref(refit->graph->L, LUA_REGISTRYINDEX, refit->former);
  for (size_t i = 0; i < refit->old.list.count; i++) ARRAY_FREE(refit->instances[i]);
  free(refit->instances);
  constructors_free(&refit->old);
  constructors_free(&refit->fresh);
  ARRAY_FREE(refit->changes);
  free(refit);
}
