#include "graph/access.h"

void access_push(const Graph *graph, Value value) {
  switch (value.form) {
  case IS_NIL: lua_pushnil(graph->L); break;
  case IS_INTEGER: lua_pushinteger(graph->L, (lua_Integer)value.bits); break;
  case IS_BOOLEAN: lua_pushboolean(graph->L, (int)value.bits); break;
  case IS_FLOAT: stack_push(graph->L, (lua_Integer)value.bits, SLOT_FLOAT); break;
  default: access_push_node(graph, value.node);
  }
}

void access_get(const Graph *graph, int node) {
  lua_State *L = graph->L;
  access_push_node(graph, node);
  if (graph->nodes.items[node].kind == NODE_CELL) {
    lua_getupvalue(L, -1, graph->nodes.items[node].upvalue);
  } else {
    lua_pushvalue(L, -2);
    lua_rawget(L, -2);
  }
  lua_replace(L, -3);
  lua_pop(L, 1);
}

static void set_local(lua_State *L, lua_State *thread, lua_Integer key) {
  int level = (int)(llabs(key) / THREAD_SLOTS), n = (int)(llabs(key) % THREAD_SLOTS);
  lua_Debug frame;
  if (n == 0 || !lua_getstack(thread, level, &frame)) return; // a frame keeps its function
  lua_xmove(L, thread, 1);
  if (!lua_setlocal(thread, &frame, n)) lua_pop(thread, 1);
}

void access_set(const Graph *graph, int node) {
  lua_State *L = graph->L;
  const Node *holder = &graph->nodes.items[node];
  access_push_node(graph, node);
  if (holder->kind == NODE_TABLE) {
    lua_pushvalue(L, -3);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 3);
    return;
  }
  lua_insert(L, -3);
  int object = lua_gettop(L) - 2;
  switch (holder->kind) {
  case NODE_CELL: lua_setupvalue(L, object, holder->upvalue); break;
  case NODE_CLOSURE: lua_setupvalue(L, object, (int)lua_tointeger(L, -2)); break;
  case NODE_THREAD: set_local(L, lua_tothread(L, object), lua_tointeger(L, -2)); break;
  default: break;
  }
  lua_settop(L, object - 1);
}

void access_set_metatable(const Graph *graph, int node) {
  access_push_node(graph, node);
  lua_insert(graph->L, -2);
  lua_setmetatable(graph->L, -2);
  lua_pop(graph->L, 1);
}
