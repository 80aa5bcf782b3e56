#include "inspect/scope.h"

#include "graph/access.h"
#include "host/environment.h"
#include "host/sources.h"
#include "reload/base.h"

bool scope_is_in_main_file(const Local *local) { return strcmp(local->file, sources_main_path()) == 0; }

static int compare_names(const Local *a, const Local *b) {
  int order = scope_is_in_main_file(b) - scope_is_in_main_file(a);
  if (!order) order = strcmp(a->file, b->file);
  return order ? order : strcmp(a->name, b->name);
}

// Of two with one name, the nearer to the globals comes first.
static int compare_locals(const void *left, const void *right) {
  const Local *a = left, *b = right;
  int order = compare_names(a, b);
  return order ? order : a->node - b->node;
}

int scope_push_holder(const Local *local) {
  access_push_node(local->graph, local->node);
  return local->graph->nodes.items[local->node].upvalue;
}

void scope_push_local(lua_State *L, const Local *local) {
  lua_getupvalue(L, -1, scope_push_holder(local));
  lua_remove(L, -2);
}

static void add_locals(lua_State *L, const Graph *graph, Locals *all) {
  for (int i = 0; i < (int)graph->nodes.count; i++) {
    const Node *node = &graph->nodes.items[i];
    if (node->kind != NODE_CELL || !node->of_file || node->dormant || strcmp(node->name, "_ENV") == 0)
      continue;
    lua_Debug info;
    access_push_node(graph, i);
    lua_getinfo(L, ">S", &info);
    if (info.source[0] == '@') ARRAY_PUSH(*all, (Local){node->name, info.source + 1, graph, i});
  }
}

Locals scope_locals(lua_State *L) {
  Locals all = {0}, distinct = {0};
  Graphs graphs = base_graphs();
  ARRAY_EACH (graph, graphs) add_locals(L, *graph, &all);
  ARRAY_FREE(graphs);
  if (all.count) qsort(all.items, all.count, sizeof *all.items, compare_locals);
  ARRAY_EACH (local, all)
    if (!distinct.count || compare_names(&ARRAY_LAST(distinct), local) != 0) ARRAY_PUSH(distinct, *local);
  ARRAY_FREE(all);
  return distinct;
}

// Each run has its own copy of a library, which package.loaded knows.
static bool is_lusters(lua_State *L, int template, int loaded) {
  lua_pushvalue(L, -2);
  bool is_library = lua_rawget(L, template) == LUA_TTABLE;
  if (is_library) {
    lua_pop(L, 1);
    lua_pushvalue(L, -2);
    lua_rawget(L, loaded);
  }
  bool same = lua_rawequal(L, -1, -2);
  lua_pop(L, 1);
  return same;
}

void scope_push_own(lua_State *L, int part) {
  lua_newtable(L);
  int own = lua_gettop(L), template = own + 1, loaded = own + 2;
  environment_push_template(L);
  environment_push_part(L, ENVIRONMENT_LOADED);
  environment_push_part(L, part);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    if (is_lusters(L, template, loaded)) continue;
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -2);
    lua_rawset(L, own);
  }
  lua_settop(L, own);
}
