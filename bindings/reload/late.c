#include "reload/late.h"

#include "base/hash.h"
#include "base/object.h"
#include "graph/access.h"
#include "graph/scan.h"
#include "graph/snapshot.h"
#include "host/modules.h"
#include "host/standard.h"
#include "host/watchdog.h"
#include "lua/args.h"
#include "lua/library.h"
#include "os/budget.h"
#include "reload/base.h"

#include <lauxlib.h>

void late_push_names(lua_State *L) { luaL_getsubtable(L, LUA_REGISTRYINDEX, "luster.late_modules"); }

// Pushes a table of the fields that a table had when the graph was made.
static void push_former_fields(const Graph *before, int node) {
  lua_createtable(before->L, 0, before->nodes.items[node].count);
  EACH_FIELD (field, before, node) {
    access_push(before, field->key);
    access_push(before, field->value);
    lua_rawset(before->L, -3);
  }
}

static bool was_there(lua_State *L, int former) {
  lua_pushvalue(L, -2);
  lua_rawget(L, former);
  bool same = lua_rawequal(L, -1, -2) || (!lua_rawequal(L, -1, -1) && !lua_rawequal(L, -2, -2)); // NaN
  lua_pop(L, 1);
  return same;
}

static bool is_in_base(const void *id, const void *graphs) {
  ARRAY_EACH (graph, *(const Graphs *)graphs)
    if (graph_find(*graph, id) >= 0) return true;
  return false;
}

// An item that was appended is counted from this key, since the list may have grown while running.
#define APPENDED LUA_MININTEGER

static void add_written_fields(Graph *addition, const Graph *before, int node) {
  lua_State *L = before->L;
  push_former_fields(before, node);
  int former = lua_gettop(L);
  access_push_node(before, node);
  for (lua_pushnil(L); lua_next(L, former + 1); lua_settop(L, former + 2)) {
    if (was_there(L, former)) continue;
    Value value = graph_take(addition, false);
    lua_pushvalue(L, -1);
    Value key = graph_take(addition, true);
    lua_Integer length = graph_list(before, node).count;
    if (key.form == IS_INTEGER && (lua_Integer)key.bits > length && key.bits <= lua_rawlen(L, former + 1))
      key = integer_value(APPENDED + (lua_Integer)key.bits - length);
    lua_pushvalue(L, former + 1);
    graph_set_field(addition, graph_take(addition, false).node, (Field){key, value});
  }
  lua_pop(L, 2);
}

// Whatever the module wrote into the base's tables, package.loaded included, is now how they start. In the
// addition those tables have only the written fields.
static void extend_base(const Graph *before) {
  Graphs graphs = base_graphs();
  Graph *addition = graph_new(before->L, true);
  for (int i = 0; i < (int)before->nodes.count; i++) {
    const Node *node = &before->nodes.items[i];
    if (node->kind == NODE_TABLE && !node->is_skipped && is_in_base(node->id, &graphs))
      add_written_fields(addition, before, i);
  }
  graph_scan_except(addition, is_in_base, &graphs);
  ARRAY_FREE(graphs);
  base_add(addition);
}

static void join(Graph *whole, const Graph *addition) {
  int *nodes = new_indices(addition->nodes.count), known = (int)whole->nodes.count;
  for (int i = 0; i < (int)addition->nodes.count; i++) {
    int table = addition->nodes.items[i].is_skipped ? graph_find(whole, addition->nodes.items[i].id) : -1;
    if (table < 0) continue;
    lua_Integer length = graph_list(whole, table).count;
    EACH_FIELD (field, addition, i) {
      Value key = graph_import(whole, addition, field->key, nodes),
            value = graph_import(whole, addition, field->value, nodes);
      if (key.form == IS_INTEGER && (lua_Integer)key.bits > APPENDED &&
          (lua_Integer)key.bits < APPENDED + INT32_MAX)
        key = integer_value((lua_Integer)key.bits - APPENDED + length);
      graph_set_field(whole, table, (Field){key, value});
      if (value.node >= known)
        whole->nodes.items[value.node].holder = table,
        whole->nodes.items[value.node].key = key.form == IS_PLAIN ? key.node : -1;
    }
  }
  for (size_t i = (size_t)known; i < whole->nodes.count; i++) whole->nodes.items[i].dormant = false;
  free(nodes);
}

Graph *late_join(void) {
  Graphs graphs = base_graphs();
  Graph *whole = graphs.count > 1 ? graph_copy(graphs.items[0]) : NULL;
  for (size_t i = 1; i < graphs.count; i++) join(whole, graphs.items[i]);
  ARRAY_FREE(graphs);
  return whole;
}

// The host's own work is not the script's: it meets no cap, and no finalizer may run in the middle of it.
static lua_State *begin_host_work(lua_State *L, bool *was_collecting) {
  *was_collecting = lua_gc(L, LUA_GCISRUNNING) == 1;
  lua_gc(L, LUA_GCSTOP);
  budget_pause(PAUSE_LOAD, 1);
  return watchdog_follow(NULL);
}

static void end_host_work(lua_State *L, lua_State *running, bool was_collecting) {
  watchdog_follow(running);
  budget_resume(PAUSE_LOAD, true);
  if (was_collecting) lua_gc(L, LUA_GCRESTART);
}

static void remember(lua_State *L, const char *name) {
  late_push_names(L);
  int names = lua_gettop(L);
  if (lua_getfield(L, names, name) == LUA_TNIL) { // the list is also a set
    lua_pushboolean(L, true);
    lua_setfield(L, names, name);
    lua_pushstring(L, name);
    lua_rawseti(L, names, (lua_Integer)lua_rawlen(L, names) + 1);
  }
  lua_pop(L, 2);
}

// Runs the module that argument 1 names as a top level of its own.
static int load_late(lua_State *L) {
  const char *name = lua_tostring(L, 1);
  lua_pushcfunction(L, modules_load);
  lua_pushvalue(L, 1);
  bool collecting, was_recording = objects_recording();
  lua_State *running = begin_host_work(L, &collecting);
  Graph *before = base_graph() ? snapshot_environment(base_graph()->L, false) : NULL;
  if (before) graph_scan_near(before);
  Moment moment = standard_enter_top_level(L, (lua_Integer)hash_string(0, name));
  objects_set_recording(was_recording || before);
  end_host_work(L, running, collecting);

  bool loaded = lua_pcall(L, 1, 2, 0) == LUA_OK;

  running = begin_host_work(L, &collecting);
  objects_set_recording(was_recording);
  standard_leave_top_level(&moment, true);
  if (loaded && before) extend_base(before);
  if (loaded && before) remember(L, name);
  graph_free(before);
  end_host_work(L, running, collecting);
  return loaded ? 2 : lua_error(L);
}

static int l_require(lua_State *L) {
  if (frame_is_top_level()) return library_run_original(L);
  return modules_push_loaded(L, arg_string(L, 1)) ? 1 : load_late(L);
}

void late_open(lua_State *L) { library_wrap(L, "_G", "require", l_require); }
