#include "reload/save.h"

#include "formats/lua/constructor.h"
#include "graph/scan.h"
#include "lua/internals.h"
#include "lua/texts.h"
#include "reload/closures.h"
#include "reload/constants.h"
#include "reload/instances.h"
#include "reload/late.h"
#include "reload/numbers.h"
#include "reload/shader_values.h"
#include "reload/stash.h"
#include "session/display.h"

// A larger file is taken to be data, and its text is not compared.
enum { MAX_COMPARED_BYTES = 1 << 20 };

Graph *save_record(lua_State *L) {
  Graph *graph = snapshot_environment(L, true);
  graph_scan(graph);
  return graph;
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(((const SourceFile *)a)->path, ((const SourceFile *)b)->path);
}

// Reads the table of texts on top of the stack, which must stay there meanwhile.
static Syntax read_program(lua_State *L) {
  ARRAY(SourceFile) files = {0};
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
    if (lua_type(L, -1) == LUA_TSTRING && lua_type(L, -2) == LUA_TSTRING &&
        lua_rawlen(L, -1) <= MAX_COMPARED_BYTES)
      ARRAY_PUSH(files, (SourceFile){lua_tostring(L, -2), lua_tostring(L, -1)});
  if (files.count) qsort(files.items, files.count, sizeof *files.items, compare_paths);
  Syntax program = {0};
  ARRAY_EACH (file, files) syntax_add_file(&program, file->path, file->text);
  ARRAY_FREE(files);
  return program;
}

static bool has_been_resized(void) {
  double size[2];
  display_size(&size[0], &size[1]);
  return size[0] != base_notes()->size[0] || size[1] != base_notes()->size[1];
}

// The fields that the old code never set, and the new code does.
static Lacking list_new_fields(const Edit *edit) {
  enum { MAX_FIELDS = 64 };
  Lacking fields = {0};
  Constructors constructors = constructors_find(&edit->fresh);
  ARRAY_EACH (member, constructors.members) {
    int old = edit->alignment.old_of[member->word];
    if (fields.count < MAX_FIELDS &&
        (old < 0 || name_hash(word_last_name(&edit->old.words.items[old])) != member->name))
      ARRAY_PUSH(fields, member->name);
  }
  constructors_free(&constructors);
  return fields;
}

static BaseNotes carry_out(const Plan *plan, Text *line) {
  Names names = {0};
  Merge merge = {plan, exchange_new(plan->snapshot->graph), &names, has_been_resized(), NULL};
  BaseNotes notes = {.new_fields = list_new_fields(plan->match->edit)};
  Refit *refit = instances_survey(&merge);
  shader_values_merge(plan);
  merge_choose_successors(&merge);
  constants_choose_successors(&merge);
  closures_choose_successors(&merge);
  stash_begin(&merge);
  merge_apply(&merge);
  notes.numbers = numbers_mend(&merge, &base_notes()->numbers);
  merge_rebind(plan);
  instances_refit(refit);
  notes.stashes = stash_finish(&merge);
  text_add(line, "");
  names_finish(&names, line);
  exchange_free(&merge.exchange);
  return notes;
}

bool save_merge(Graph *fresh, Text *line) {
  lua_State *L = fresh->L;
  Edit edit = {0};
  base_push_texts(L);
  edit.old = read_program(L);
  texts_push(L);
  edit.fresh = read_program(L);
  edit_compare(&edit);
  Graph *joined = late_join();
  const Graph *base = joined ? joined : base_graph();
  Snapshot snapshot = snapshot_take(base);
  Match match = match_graphs(base, fresh, &edit, &base_notes()->stashes);
  Plan plan = plan_merge(&match, &snapshot);
  BaseNotes notes = carry_out(&plan, line);
  plan_free(&plan);
  match_free(&match);
  snapshot_free(&snapshot);
  bool changes_code = edit.changes_code;
  edit_free(&edit);
  lua_pop(L, 2);
  graph_free(joined);
  base_succeed(fresh, notes);
  return changes_code;
}

static bool is_new_field(Span name) {
  ARRAY_EACH (field, base_notes()->new_fields)
    if (*field == name_hash(name)) return true;
  return false;
}

// The field may have been copied to a local, or passed on, so the line is searched if the message names none.
static Span find_new_field(const Fault *fault, const Culprit *culprit) {
  Span name = {culprit->name, culprit->name + strlen(culprit->name)};
  if (culprit->kind != CULPRIT_GLOBAL && is_new_field(name)) return name;
  int row = fault->error.line - fault->excerpt.first_line;
  if (culprit->kind == CULPRIT_FIELD || culprit->kind == CULPRIT_GLOBAL || row < 0 ||
      row >= fault->excerpt.count)
    return (Span){0};
  for (const char *dot = fault->excerpt.lines[row]; (dot = strchr(dot, '.')); dot++)
    if (is_new_field(name = (Span){dot + 1, string_skip_word(dot + 1)})) return name;
  return (Span){0};
}

void save_explain(Fault *fault) {
  Culprit culprit = {0};
  Error *error = &fault->error;
  if (!base_graph() || !(internals_blames_nil(error->message, &culprit) || strstr(error->message, " nil")))
    return;
  Span name = find_new_field(fault, &culprit);
  if (name.start)
    error_at(error, error->file, error->line,
             "%s: older objects lack the new field '%.*s'. Shift+F5 replays the sketch from the start with "
             "this code",
             error->message, (int)(name.end - name.start), name.start);
}
