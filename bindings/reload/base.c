#include "reload/base.h"

#include "base/root.h"
#include "lua/texts.h"
#include "session/display.h"

#include <lauxlib.h>

typedef struct {
  Graph *graph;
  BaseNotes notes;
  int copies; // checkpoints that hold it
} Base;

static struct {
  Base *current;
  size_t former_bytes; // of the bases that only checkpoints hold
} bases;

static size_t bytes_of(const Base *base) {
  return graph_bytes(base->graph) + base->notes.numbers.count * sizeof(Number);
}

static void discard_if_unused(Base *base) {
  if (!base || base == bases.current || base->copies) return;
  if (bases.former_bytes) bases.former_bytes -= bytes_of(base);
  graph_discard(base->graph);
  ARRAY_FREE(base->notes.stashes);
  ARRAY_FREE(base->notes.numbers);
  ARRAY_FREE(base->notes.new_fields);
  free(base);
}

static void make_current(Base *next) {
  Base *last = bases.current;
  if (last) bases.former_bytes += bytes_of(last);
  if (next && (next->copies || next == last)) bases.former_bytes -= bytes_of(next);
  bases.current = next;
  discard_if_unused(last);
}

static Base *new_base(Graph *graph) {
  Base *base = memory_new(1, sizeof *base);
  base->graph = graph;
  display_size(&base->notes.size[0], &base->notes.size[1]);
  return base;
}

static void release(void) { make_current(NULL); }
ROOT_STATE(bases, LIFETIME_RUN, release)

static void *copy(void) {
  if (bases.current) bases.current->copies++;
  return bases.current;
}

static void restore(const void *base) { make_current((Base *)base); }

static void free_copy(void *copied) {
  Base *base = copied;
  if (base) base->copies--;
  discard_if_unused(base);
}

static size_t bytes(void) { return bases.former_bytes; }

static const Rewinder REWINDER = {copy, restore, free_copy, bytes, NULL};
ROOT_REWOUND_BY(REWINDER)

const Graph *base_graph(void) { return bases.current ? bases.current->graph : NULL; }

static Base *copy_base(const Base *base) {
  Base *copy = new_base(graph_copy(base->graph));
  memcpy(copy->notes.size, base->notes.size, sizeof copy->notes.size);
  ARRAY_EACH (stash, base->notes.stashes) ARRAY_PUSH(copy->notes.stashes, *stash);
  ARRAY_EACH (number, base->notes.numbers) ARRAY_PUSH(copy->notes.numbers, *number);
  ARRAY_EACH (name, base->notes.new_fields) ARRAY_PUSH(copy->notes.new_fields, *name);
  return copy;
}

Graph *base_graph_to_change(void) {
  if (bases.current && bases.current->copies) make_current(copy_base(bases.current));
  return bases.current ? bases.current->graph : NULL;
}

static const char TEXTS_KEY[] = "luster.base_texts";

void base_push_texts(lua_State *L) { luaL_getsubtable(L, LUA_REGISTRYINDEX, TEXTS_KEY); }

void base_add_texts(lua_State *L) {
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

void base_replace(Graph *graph) {
  if (bases.current) graph_let_go(bases.current->graph);
  make_current(graph ? new_base(graph) : NULL);
  if (!graph) return;
  lua_pushnil(graph->L);
  lua_setfield(graph->L, LUA_REGISTRYINDEX, TEXTS_KEY);
  base_add_texts(graph->L);
}

const BaseNotes *base_notes(void) { return &bases.current->notes; }

void base_add_notes(BaseNotes notes) {
  memcpy(notes.size, bases.current->notes.size, sizeof notes.size);
  bases.current->notes = notes;
}
