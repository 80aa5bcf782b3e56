#include "reload/moves.h"

#include "host/environment.h"

enum { GLOBALS = ENVIRONMENT_GLOBALS - 1, LOADED = ENVIRONMENT_LOADED - 1, REPEATED = INT32_MAX };

// One of the two runs.
typedef struct {
  const Graph *graph, *other;
  const Syntax *program, *other_program;
  const int *counterparts;
  const Map *cells, *moved;
} Run;

static Run old_run(const Match *match) {
  return (Run){match->old,      match->fresh,      &match->edit->old, &match->edit->fresh,
               match->fresh_of, &match->old_cells, &match->moved_from};
}

static Run fresh_run(const Match *match) {
  return (Run){match->fresh,  match->old,          &match->edit->fresh, &match->edit->old,
               match->old_of, &match->fresh_cells, &match->moved_to};
}

static Place cell_place(const Graph *graph, int cell) {
  return (Place){cell, graph_fields(graph, cell), graph_cell_name(graph, cell)};
}

static Place named_place(const Graph *graph, int holder, Span name) {
  return (Place){holder, graph_field(graph, holder, name_value(name)), name};
}

static bool is_cell(const Run *run, Place place) {
  return run->graph->nodes.items[place.holder].kind == NODE_CELL;
}

static uint64_t key_of(const Run *run, Place place) {
  return place_key(place.holder, is_cell(run, place) ? integer_value(1) : name_value(place.name));
}

// Whether the other run has nothing in this place, and no move accounts for it.
static bool is_open(const Run *run, Place place) {
  if (place.holder < 0 || map_get(run->moved, key_of(run, place)) >= 0) return false;
  int counterpart = run->counterparts[place.holder];
  return counterpart < 0 ||
         (!is_cell(run, place) && !graph_field(run->other, counterpart, name_value(place.name)));
}

static void add_move(Match *match, Place from, Place to) {
  Run old = old_run(match), fresh = fresh_run(match);
  if (!is_open(&old, from) || !is_open(&fresh, to)) return;
  *map_slot(&match->moved_from, key_of(&old, from)) = *map_slot(&match->moved_to, key_of(&fresh, to)) =
      (int)match->moves.count;
  ARRAY_PUSH(match->moves, (Move){from, to});
}

static void find_renamed_keys(Match *match, int fresh, const Renames *renames) {
  if (!renames->list.count) return;
  EACH_FIELD (field, match->fresh, fresh) {
    const Rename *rename = field->key.form == IS_PLAIN ? renames_to(renames, field->key.bits) : NULL;
    Place from = rename ? named_place(match->old, match->old_of[fresh], rename->from) : (Place){0};
    if (from.field) add_move(match, from, (Place){fresh, field, rename->to});
  }
}

void moves_find_in_table(Match *match, int fresh) {
  find_renamed_keys(match, fresh, &match->edit->names);
  find_renamed_keys(match, fresh, &match->edit->strings);
}

static bool is_assigned(const Syntax *program, Span path, Span name) {
  for (int at = syntax_uses(program, name_hash(name)).first_assignment; at >= 0;
       at = program->words.items[at].next_assignment)
    if (span_equals(program->words.items[at].span, path) && program->words.items[at].kind == WORD_PATH &&
        !program->words.items[at].is_declaration)
      return true;
  return false;
}

// The place that a path leads to from a file's local or a global. Its holder is -1 if there is none.
static Place resolve(const Run *run, int at, Span path) {
  static const Place NONE = {.holder = -1};
  Word word = run->program->words.items[at];
  word.span = path;
  Span name = word_first_name(&word);
  int declaration = syntax_declaration(run->program, at, name);
  if (word.kind != WORD_PATH || (declaration >= 0 && run->program->words.items[declaration].function >= 0))
    return NONE;
  int cell =
      declaration < 0 ? -1 : graph_find_cell(run->cells, run->program->files.items[word.file].path, name);
  if (declaration >= 0 && cell < 0) return NONE;
  Place place = cell >= 0 ? cell_place(run->graph, cell) : named_place(run->graph, GLOBALS, name);
  while (word_next_name(&word, &name)) {
    if (!place.field || !graph_is_table(run->graph, place.field->value)) return NONE;
    place = named_place(run->graph, place.field->value.node, name);
  }
  // A place that only the running sketch fills is known by the code that does so.
  bool is_own = place.field || (is_assigned(run->program, path, place.name) &&
                                !is_assigned(run->other_program, path, place.name));
  return is_own ? place : NONE;
}

static void find_by_paths(Match *match) {
  Run old = old_run(match), fresh = fresh_run(match);
  ARRAY_EACH (rename, match->edit->paths.list)
    add_move(match, resolve(&old, rename->old_word, rename->from),
             resolve(&fresh, rename->fresh_word, rename->to));
}

typedef struct {
  ARRAY(Place) list;
  Map by_name;
} Places;

static void add_if_open(Places *places, const Run *run, Place place) {
  if (!place.name.start || !is_open(run, place)) return;
  int *slot = map_slot(&places->by_name, name_hash(place.name) | 1);
  *slot = *slot < 0 ? (int)places->list.count : REPEATED;
  ARRAY_PUSH(places->list, place);
}

static bool is_variable(const Run *run, Place place) {
  return place.holder == GLOBALS || is_cell(run, place);
}

// The open variables, or else the open fields of tables that have a name of their own.
static Places list_open_places(const Run *run, bool variables) {
  Places places = {0};
  for (int i = 0; i < (int)run->graph->nodes.count; i++) {
    const Node *node = &run->graph->nodes.items[i];
    if (node->dormant || (variables != (node->of_file || i == GLOBALS)) || i == LOADED) continue;
    if (node->of_file) add_if_open(&places, run, cell_place(run->graph, i));
    if (node->kind != NODE_TABLE || graph_is_item(run->graph, i)) continue;
    EACH_FIELD (field, run->graph, i)
      if (field->key.form == IS_PLAIN)
        add_if_open(&places, run, (Place){i, field, graph_string(run->graph, field->key)});
  }
  return places;
}

static const Place *find_place(const Places *places, Span name) {
  int index = map_get(&places->by_name, name_hash(name) | 1);
  return index < 0 || index == REPEATED ? NULL : &places->list.items[index];
}

// Two fields with one name are too common to be related, unless one of their tables was there all along.
static void pair_namesakes(Match *match, const Places *gone, const Places *come) {
  Run old = old_run(match), fresh = fresh_run(match);
  ARRAY_EACH (from, gone->list) {
    const Place *to = find_place(gone, from->name) ? find_place(come, from->name) : NULL;
    if (!to) continue;
    bool stays = match->fresh_of[from->holder] >= 0, was_there = match->old_of[to->holder] >= 0;
    if (is_variable(&old, *from) || is_variable(&fresh, *to) || stays != was_there)
      add_move(match, *from, *to);
  }
}

static bool is_global_in(const Syntax *program, Span name) {
  for (int at = syntax_uses(program, name_hash(name)).first_assignment; at >= 0;
       at = program->words.items[at].next_assignment)
    if (span_equals(program->words.items[at].span, name) && program->words.items[at].kind == WORD_PATH &&
        syntax_declaration(program, at, name) < 0)
      return true;
  return false;
}

static void find_by_names(Match *match) {
  Run old = old_run(match), fresh = fresh_run(match);
  Places gone[] = {list_open_places(&old, true), list_open_places(&old, false)};
  Places come[] = {list_open_places(&fresh, true), list_open_places(&fresh, false)};
  pair_namesakes(match, &gone[0], &come[0]);
  ARRAY_EACH (from, gone[0].list)
    if (is_cell(&old, *from) && is_global_in(fresh.program, from->name))
      add_move(match, *from, named_place(match->fresh, GLOBALS, from->name));
  ARRAY_EACH (to, come[0].list)
    if (is_cell(&fresh, *to) && is_global_in(old.program, to->name))
      add_move(match, named_place(match->old, GLOBALS, to->name), *to);
  for (int i = 1; i < 4; i++) pair_namesakes(match, &gone[i / 2], &come[i % 2]);
  for (int i = 0; i < 2; i++) {
    ARRAY_FREE(gone[i].list);
    ARRAY_FREE(come[i].list);
    map_free(&gone[i].by_name);
    map_free(&come[i].by_name);
  }
}

static void find_returns(Match *match) {
  Run fresh = fresh_run(match);
  Places variables = match->stashes->count ? list_open_places(&fresh, true) : (Places){0};
  ARRAY_EACH (stash, *match->stashes) {
    const Field *field = graph_fields(match->old, stash->table);
    Place from = {stash->table, field, graph_string(match->old, field->key)};
    const Place *variable = stash->home <= GLOBALS ? find_place(&variables, from.name) : NULL;
    if (variable) add_move(match, from, *variable);
    if (stash->home <= GLOBALS || match->fresh_of[stash->home] < 0) continue;
    Place to = named_place(match->fresh, match->fresh_of[stash->home], from.name);
    if (to.field) add_move(match, from, to);
  }
  ARRAY_FREE(variables.list);
  map_free(&variables.by_name);
}

void moves_find(Match *match) {
  size_t known = match->moves.count;
  find_by_paths(match);
  if (match->moves.count == known && match->edit->changes_code) find_by_names(match);
  if (match->moves.count == known) find_returns(match);
}
