#include "reload/closures.h"

#include "graph/access.h"
#include "graph/scan.h"
#include "host/environment.h"
#include "lua/internals_bytecode.h"

#include <lauxlib.h>

// A file of one of the two programs, compiled when first needed.
typedef struct {
  bool is_read;
  Chunk chunk;
  ARRAY(int) keywords; // the word of each of the chunk's functions
} Compiled;

// What becomes of all the closures of one `function`.
typedef struct {
  int word;  // in the fresh program; -1 where they are left as they are
  int maker; // a node of the exchange's own graph
  bool is_edited;
} Renewal;

typedef struct {
  Merge *merge;
  const Edit *edit;
  lua_State *L;
  Compiled *old_files, *fresh_files;
  ARRAY(Renewal) renewals;
  Map by_prototype;
} Renewer;

static const Compiled *compile(lua_State *L, const Syntax *program, Compiled *files, int file) {
  Compiled *compiled = &files[file];
  if (compiled->is_read) return compiled;
  compiled->is_read = true;
  const SourceFile *source = &program->files.items[file];
  if (luaL_loadbufferx(L, source->text, strlen(source->text), lua_pushfstring(L, "@%s", source->path), "t") ==
      LUA_OK)
    compiled->chunk = internals_read_chunk(L);
  lua_pop(L, 2);
  for (int i = 0; i < (int)program->words.count; i++)
    if (program->words.items[i].file == file && word_is(&program->words.items[i], "function"))
      ARRAY_PUSH(compiled->keywords, i);
  if (compiled->keywords.count != compiled->chunk.functions.count) compiled->keywords.count = 0;
  return compiled;
}

static void free_files(Compiled *files, size_t count) {
  for (size_t i = 0; i < count; i++) {
    free(files[i].chunk.dump.chars);
    ARRAY_FREE(files[i].chunk.functions);
    ARRAY_FREE(files[i].keywords);
  }
  free(files);
}

// The old program's `function` for the closure on top of the stack, or -1.
static int find_origin(const Renewer *renewer, const lua_Debug *info, uint64_t fingerprint) {
  const Syntax *old = &renewer->edit->old;
  int file = 0, found = -1, twins = 0;
  while (file < (int)old->files.count && strcmp(old->files.items[file].path, info->source + 1) != 0) file++;
  if (info->source[0] != '@' || file == (int)old->files.count) return -1;
  const Compiled *compiled = compile(renewer->L, old, renewer->old_files, file);
  for (size_t i = 0; i < compiled->keywords.count; i++) {
    if (compiled->chunk.functions.items[i].fingerprint != fingerprint) continue;
    found = compiled->keywords.items[i];
    twins++;
    if (compiled->chunk.functions.items[i].shape.first_line == info->linedefined) return found;
  }
  return twins == 1 ? found : -1;
}

static Renewal plan_renewal(const Renewer *renewer, int node) {
  lua_State *L = renewer->L;
  lua_Debug info;
  access_push_node(renewer->merge->exchange.graph, node);
  uint64_t fingerprint = internals_fingerprint(L, 0);
  lua_getinfo(L, ">S", &info);
  int origin = find_origin(renewer, &info, fingerprint),
      word = origin < 0 ? -1 : edit_follow_function(renewer->edit, origin);
  if (word < 0) return (Renewal){-1, -1, origin >= 0};
  const Syntax *fresh = &renewer->edit->fresh;
  int file = fresh->words.items[word].file;
  const Compiled *compiled = compile(L, fresh, renewer->fresh_files, file);
  for (size_t i = 0; i < compiled->keywords.count; i++) {
    const InnerFunction *function = &compiled->chunk.functions.items[i];
    if (compiled->keywords.items[i] != word) continue;
    bool is_edited = function->fingerprint != fingerprint;
    bool has_moved = function->shape.first_line != info.linedefined ||
                     function->shape.last_line != info.lastlinedefined ||
                     strcmp(info.source + 1, fresh->files.items[file].path) != 0;
    if ((!is_edited && !has_moved) || !internals_push_closure_maker(L, &compiled->chunk, function))
      return (Renewal){-1, -1, is_edited};
    return (Renewal){word, graph_take(renewer->merge->exchange.made, false).node, is_edited};
  }
  return (Renewal){-1, -1, false};
}

static Renewal renewal_of(Renewer *renewer, int node) {
  int *slot = map_slot(&renewer->by_prototype,
                       (uintptr_t)closure_prototype(renewer->merge->exchange.graph->nodes.items[node].id));
  if (*slot < 0) {
    *slot = (int)renewer->renewals.count;
    ARRAY_PUSH(renewer->renewals, plan_renewal(renewer, node));
  }
  return renewer->renewals.items[*slot];
}

// These three join upvalue `n` of the closure on top of the stack.
static bool join_cell(const Graph *graph, int cell, int n) {
  access_push_node(graph, cell);
  lua_upvaluejoin(graph->L, -2, n, -1, graph->nodes.items[cell].upvalue);
  lua_pop(graph->L, 1);
  return true;
}

static bool join_former(const Renewer *renewer, int former, int n, Span name) {
  const Graph *graph = renewer->merge->exchange.graph;
  access_push_node(graph, former);
  const char *own;
  int index = 1;
  for (; (own = lua_getupvalue(graph->L, -1, index)); index++) {
    lua_pop(graph->L, 1);
    if (span_equals(name, (Span){own, own + strlen(own)})) break;
  }
  if (own) lua_upvaluejoin(graph->L, -2, n, -1, index);
  lua_pop(graph->L, 1);
  return own != NULL;
}

static bool join(const Renewer *renewer, int former, int word, int n, Span name) {
  const Plan *plan = renewer->merge->plan;
  const Syntax *program = &renewer->edit->fresh;
  int declaration = syntax_declaration(program, word, name);
  bool is_of_file = declaration < 0 || program->words.items[declaration].function < 0;
  int cell = is_of_file ? graph_find_cell(&plan->match->fresh_cells,
                                          program->files.items[program->words.items[word].file].path, name)
                        : -1;
  if (plan_keeps(plan, cell)) return join_cell(plan->snapshot->graph, plan->verdicts[cell].running, n);
  if (cell >= 0) return join_cell(plan->match->fresh, cell, n);
  const Rename *rename = renames_to(&renewer->edit->names, name_hash(name));
  if (join_former(renewer, former, n, name) || (rename && join_former(renewer, former, n, rename->from)))
    return true;
  if (declaration >= 0) return false;
  environment_push_part(renewer->L, ENVIRONMENT_GLOBALS); // only _ENV has no declaration
  lua_setupvalue(renewer->L, -2, n);
  return true;
}

static bool renew(const Renewer *renewer, int node, Renewal renewal) {
  lua_State *L = renewer->L;
  if (renewal.word < 0) return false;
  access_push_node(renewer->merge->exchange.made, renewal.maker);
  lua_call(L, 0, 1);
  const char *name;
  for (int n = 1; (name = lua_getupvalue(L, -1, n)); n++) {
    lua_pop(L, 1);
    if (join(renewer, node, renewal.word, n, (Span){name, name + strlen(name)})) continue;
    lua_pop(L, 1);
    return false;
  }
  exchange_take(&renewer->merge->exchange, node);
  return true;
}

static void name_old_code(const Renewer *renewer, Renewal renewal) {
  if (!renewal.is_edited || renewal.word < 0) return;
  const Word *word = &renewer->edit->fresh.words.items[renewal.word];
  names_add_text(renewer->merge->names, LEFT_ON_OLD_CODE,
                 string_format("%s:%d", renewer->edit->fresh.files.items[word->file].path, word->line));
}

// Its variables may have been renamed.
static bool keeps_its_code(const Exchange *exchange, Value function) {
  lua_State *L = exchange->graph->L;
  if (!exchange->successors[function.node].graph) return false;
  access_push(exchange->graph, function);
  uint64_t code = internals_hash_code(L, 0);
  exchange_push(exchange, function);
  bool is_same = code == internals_hash_code(L, 0);
  lua_pop(L, 2);
  return is_same;
}

// A suspended call cannot change its code.
static void name_suspended_calls(Renewer *renewer, int thread) {
  const Graph *graph = renewer->merge->exchange.graph;
  EACH_FIELD (field, graph, thread)
    if (thread_field_is_function(field) && field->value.form == IS_OBJECT &&
        graph->nodes.items[field->value.node].kind == NODE_FUNCTION &&
        !keeps_its_code(&renewer->merge->exchange, field->value))
      name_old_code(renewer, renewal_of(renewer, field->value.node));
}

void closures_choose_successors(Merge *merge) {
  const Edit *edit = merge->plan->match->edit;
  const Graph *graph = merge->exchange.graph;
  Renewer renewer = {merge,
                     edit,
                     graph->L,
                     memory_new(edit->old.files.count + 1, sizeof(Compiled)),
                     memory_new(edit->fresh.files.count + 1, sizeof(Compiled)),
                     {0},
                     {0}};
  for (int i = 0; i < (int)merge->plan->snapshot->reachable; i++) {
    const Node *node = &graph->nodes.items[i];
    if (merge->exchange.successors[i].graph) continue;
    if (node->kind == NODE_THREAD && (node->holder < 0 || !merge->exchange.successors[node->holder].graph))
      name_suspended_calls(&renewer, i);
    if (node->kind != NODE_FUNCTION) continue;
    Renewal renewal = renewal_of(&renewer, i);
    if (!renew(&renewer, i, renewal)) name_old_code(&renewer, renewal);
  }
  free_files(renewer.old_files, edit->old.files.count);
  free_files(renewer.fresh_files, edit->fresh.files.count);
  ARRAY_FREE(renewer.renewals);
  map_free(&renewer.by_prototype);
}
