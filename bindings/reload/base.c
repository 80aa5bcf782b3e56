#include "reload/base.h"

#include "base/root.h"
#include "lua/texts.h"
#include "session/display.h"

#include <lauxlib.h>

// A late module makes a new one that holds only its addition, and shares the rest with the last.
typedef struct Base {
  struct Base *earlier;
  Graph *graph; // the whole, or the addition
  BaseNotes notes;
  int holders; // checkpoints, and later ones
} Base;

static struct {
  Base *current;
  size_t bytes; // of all of them
} bases;

static size_t bytes_of(const Base *base) {
  return graph_bytes(base->graph) + base->notes.numbers.count * sizeof(Number);
}

static void discard_if_unused(Base *base) {
  while (base && base != bases.current && !base->holders) {
    Base *earlier = base->earlier;
    bases.bytes -= bases.bytes ? bytes_of(base) : 0;
    graph_discard(base->graph);
    ARRAY_FREE(base->notes.stashes);
    ARRAY_FREE(base->notes.numbers);
    ARRAY_FREE(base->notes.new_fields);
    free(base);
    if ((base = earlier)) base->holders--;
  }
}

static void make_current(Base *next) {
  Base *last = bases.current;
  bases.current = next;
  discard_if_unused(last);
}

static void push_base(Base *earlier, Graph *graph, BaseNotes notes) {
  Base *base = memory_new(1, sizeof *base);
  *base = (Base){earlier, graph, notes, 0};
  if (earlier) earlier->holders++;
  bases.bytes += bytes_of(base);
  make_current(base);
}

static void release(void) { make_current(NULL); }
ROOT_STATE(bases, LIFETIME_RUN, release)

static void *copy(void) {
  if (bases.current) bases.current->holders++;
  return bases.current;
}

static void restore(const void *base) { make_current((Base *)base); }

static void free_copy(void *copied) {
  Base *base = copied;
  if (base) base->holders--;
  discard_if_unused(base);
}

// The current base would be there without any checkpoint.
static size_t bytes(void) {
  size_t total = bases.bytes;
  for (const Base *base = bases.current; base; base = base->earlier) total -= bytes_of(base);
  return total;
}

static const Rewinder REWINDER = {.copy = copy, .restore = restore, .free = free_copy, .bytes = bytes};
ROOT_REWOUND_BY(REWINDER)

static const Base *first_of(const Base *base) {
  while (base->earlier) base = base->earlier;
  return base;
}

const Graph *base_graph(void) { return bases.current ? first_of(bases.current)->graph : NULL; }

Graphs base_graphs(void) {
  Graphs graphs = {0};
  for (const Base *base = bases.current; base; base = base->earlier) ARRAY_PUSH(graphs, base->graph);
  for (size_t i = 0; i < graphs.count / 2; i++) {
    const Graph *later = graphs.items[i];
    graphs.items[i] = graphs.items[graphs.count - 1 - i];
    graphs.items[graphs.count - 1 - i] = later;
  }
  return graphs;
}

const BaseNotes *base_notes(void) { return &first_of(bases.current)->notes; }

static const char TEXTS_KEY[] = "luster.base_texts";

void base_push_texts(lua_State *L) { luaL_getsubtable(L, LUA_REGISTRYINDEX, TEXTS_KEY); }

static void add_texts(lua_State *L) {
  base_push_texts(L);
  int known = lua_gettop(L);
  texts_push(L);
  for (lua_pushnil(L); lua_next(L, known + 1); lua_settop(L, known + 2)) {
    lua_pushvalue(L, known + 2);
    if (lua_rawget(L, known) != LUA_TNIL) continue;
    lua_pushvalue(L, known + 2);
    lua_pushvalue(L, known + 3);
    lua_rawset(L, known);
  }
  lua_pop(L, 2);
}

void base_succeed(Graph *graph, BaseNotes notes) {
  for (const Base *base = bases.current; base; base = base->earlier) graph_let_go(base->graph);
  make_current(NULL);
  if (!graph) return;
  display_size(&notes.size[0], &notes.size[1]);
  push_base(NULL, graph, notes);
  lua_pushnil(graph->L);
  lua_setfield(graph->L, LUA_REGISTRYINDEX, TEXTS_KEY);
  add_texts(graph->L);
}

void base_replace(Graph *graph) { base_succeed(graph, (BaseNotes){0}); }

void base_add(Graph *addition) {
  push_base(bases.current, addition, (BaseNotes){0});
  add_texts(addition->L);
}
