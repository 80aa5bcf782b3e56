#include "graph/graph.h"

#include "base/hash.h"
#include "graph/access.h"
#include "host/environment.h"
#include "host/upvalues.h"
#include "lua/box.h"
#include "lua/internals.h"
#include "lua/mat4.h"
#include "lua/vector.h"
#include "outside/io_library.h"

Graph *graph_new(lua_State *L, bool is_base) {
  Graph *graph = memory_new(1, sizeof *graph);
  lua_newtable(L);
  *graph = (Graph){.L = L, .anchors = luaL_ref(L, LUA_REGISTRYINDEX), .is_base = is_base};
  ARRAY_RESERVE(graph->fields, 1);
  return graph;
}

Graph *graph_copy(const Graph *graph) {
  Graph *copy = memory_new(1, sizeof *copy);
  *copy = *graph;
  copy->nodes.items = NULL, copy->fields.items = NULL;
  ARRAY_RESERVE(copy->nodes, 0);
  ARRAY_RESERVE(copy->fields, 0);
  memcpy(copy->nodes.items, graph->nodes.items, graph->nodes.count * sizeof(Node));
  memcpy(copy->fields.items, graph->fields.items, graph->fields.count * sizeof(Field));
  copy->by_id = map_copy(&graph->by_id);
  return copy;
}

size_t graph_bytes(const Graph *graph) {
  return graph->nodes.count * sizeof(Node) + graph->fields.count * sizeof(Field) + map_bytes(&graph->by_id);
}

void graph_let_go(const Graph *graph) { luaL_unref(graph->L, LUA_REGISTRYINDEX, graph->anchors); }

void graph_free(Graph *graph) {
  if (!graph) return;
  graph_let_go(graph);
  graph_discard(graph);
}

void graph_discard(Graph *graph) {
  ARRAY_FREE(graph->nodes);
  ARRAY_FREE(graph->fields);
  map_free(&graph->by_id);
  free(graph);
}

int *new_indices(size_t count) {
  return memset(memory_resize(NULL, count + 1, sizeof(int)), 0xFF, (count + 1) * sizeof(int));
}

static void anchor(const Graph *graph, int node, int index) {
  index = lua_absindex(graph->L, index);
  lua_rawgeti(graph->L, LUA_REGISTRYINDEX, graph->anchors);
  lua_pushvalue(graph->L, index);
  lua_rawseti(graph->L, -2, node + 1);
  lua_pop(graph->L, 1);
}

static void classify_userdata(lua_State *L, Node *node) {
  const Handle *box = box_test(L, -1);
  const Vector *vector = vector_test(L, -1);
  const Matrix *matrix = mat4_test(L, -1);
  node->kind = box ? NODE_BOX : NODE_USERDATA;
  if (box && box->object) node->content_hash = hash_string(object_content_hash(box->object), box->type->name);
  if (vector) node->content_hash = hash_bytes(0, vector->values, (size_t)vector->size * sizeof(double));
  if (matrix) node->content_hash = hash_bytes(1, matrix, sizeof *matrix);
  if (!box && !vector && !matrix) io_fingerprint(L, -1, &node->content_hash);
}

static Node classify(const Graph *graph, const void *id) {
  lua_State *L = graph->L;
  Node node = {.id = id, .metatable = -1, .holder = -1, .key = -1, .kind = NODE_PLAIN};
  size_t length;
  switch (lua_type(L, -1)) {
  case LUA_TTABLE:
    // The registry holds Luster's own things, the graphs among them.
    if (lua_rawequal(L, -1, LUA_REGISTRYINDEX))
      node.content_hash = (uintptr_t)id;
    else
      node.kind = NODE_TABLE;
    break;
  case LUA_TTHREAD: node.kind = NODE_THREAD; break;
  case LUA_TUSERDATA: classify_userdata(L, &node); break;
  case LUA_TSTRING: {
    node.name = lua_tolstring(L, -1, &length);
    node.length = length < INT32_MAX ? (int)length : INT32_MAX;
    node.content_hash = name_hash((Span){node.name, node.name + length});
    break;
  }
  case LUA_TFUNCTION:
    if (!lua_iscfunction(L, -1))
      node.kind = NODE_FUNCTION;
    else if (lua_upvalueid(L, -1, 1) && !environment_is_library_function(L, -1))
      node.kind = NODE_CLOSURE;
    else
      node.content_hash = (uintptr_t)id;
    if (node.kind == NODE_CLOSURE) io_fingerprint(L, -1, &node.content_hash);
    break;
  default: node.content_hash = (uintptr_t)id;
  }
  return node;
}

static Value take_object(Graph *graph, bool as_key) {
  lua_State *L = graph->L;
  const void *id = lua_topointer(L, -1);
  // Light userdata may hold the address of something else in the graph, or none.
  if (lua_islightuserdata(L, -1)) id = (const void *)~(uintptr_t)id; // NOLINT(performance-no-int-to-ptr)
  int *slot = map_slot(&graph->by_id, (uintptr_t)id), index = *slot;
  if (index < 0) {
    index = *slot = (int)graph->nodes.count;
    ARRAY_PUSH(graph->nodes, classify(graph, id));
    anchor(graph, index, -1);
  }
  Node *node = &graph->nodes.items[index];
  node->references++;
  bool by_value = node->kind == NODE_PLAIN ||
                  (node->kind == NODE_USERDATA && !as_key && (vector_test(L, -1) || mat4_test(L, -1)));
  return by_value ? (Value){node->content_hash, index, IS_PLAIN} : object_value(index);
}

Value graph_take(Graph *graph, bool as_key) {
  lua_State *L = graph->L;
  Value value = {0, -1, IS_NIL};
  int type = lua_type(L, -1);
  if (type == LUA_TNUMBER && lua_isinteger(L, -1)) {
    value = integer_value(lua_tointeger(L, -1));
  } else if (type == LUA_TNUMBER) {
    double number = lua_tonumber(L, -1);
    memcpy(&value.bits, &number, sizeof number);
    value.form = IS_FLOAT;
  } else if (type == LUA_TBOOLEAN) {
    value = (Value){(uint64_t)lua_toboolean(L, -1), -1, IS_BOOLEAN};
  } else if (type != LUA_TNIL) {
    value = take_object(graph, as_key);
  }
  lua_pop(L, 1);
  return value;
}

// Each scan_ function has the object on top of the stack.
static void add_numbered(Graph *graph, lua_Integer key) {
  Value value = graph_take(graph, false);
  ARRAY_PUSH(graph->fields, (Field){integer_value(key), value});
}

static void scan_table(Graph *graph, int node, size_t most) {
  lua_State *L = graph->L;
  size_t first = graph->fields.count;
  for (lua_pushnil(L); lua_next(L, -2);) {
    if (graph->fields.count - first == most) {
      graph->nodes.items[node].is_skipped = true;
      graph->fields.count = first;
      lua_pop(L, 2);
      return;
    }
    Value value = graph_take(graph, false);
    lua_pushvalue(L, -1);
    Value key = graph_take(graph, true);
    ARRAY_PUSH(graph->fields, (Field){key, value});
  }
  if (!lua_getmetatable(L, -1)) return;
  int metatable = graph_take(graph, false).node;
  graph->nodes.items[node].metatable = metatable;
}

static uint64_t hash_cell(lua_State *L, const char *name) {
  lua_Debug info;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">S", &info);
  return graph_hash_cell(info.source + (info.srclen > 0), info.srclen - (info.srclen > 0),
                         (Span){name, name + strlen(name)});
}

static void scan_function(Graph *graph) {
  lua_State *L = graph->L;
  const char *name;
  for (int n = 1; (name = lua_getupvalue(L, -1, n)); n++) {
    lua_pop(L, 1);
    const void *id = lua_upvalueid(L, -1, n);
    int *slot = map_slot(&graph->by_id, (uintptr_t)id), cell = *slot;
    if (cell < 0) {
      cell = *slot = (int)graph->nodes.count;
      uint64_t content_hash = graph->is_base ? hash_cell(L, name) : 0;
      ARRAY_PUSH(graph->nodes, (Node){.id = id,
                                      .content_hash = content_hash,
                                      .name = name,
                                      .metatable = -1,
                                      .upvalue = n,
                                      .holder = -1,
                                      .key = -1,
                                      .kind = NODE_CELL});
      anchor(graph, cell, -1);
    }
    Node *captured = &graph->nodes.items[cell];
    captured->references++;
    if (graph->is_base && !captured->of_file) captured->of_file = !upvalues_is_private(L, n);
    ARRAY_PUSH(graph->fields, (Field){integer_value(n), object_value(cell)});
  }
}

// Takes the function on top of the thread's stack as that of a frame.
static void add_frame_function(Graph *graph, int node, lua_State *thread, int level) {
  lua_xmove(thread, graph->L, 1);
  if (graph->is_base)
    graph->nodes.items[node].content_hash =
        internals_fingerprint(graph->L, graph->nodes.items[node].content_hash);
  add_numbered(graph, (lua_Integer)level * THREAD_SLOTS);
}

// Lua finds each frame by walking from the innermost, so the outer ones of a deep recursion are left out.
enum { MAX_FRAMES = 1000 };

static void scan_thread(Graph *graph, int node) {
  lua_State *thread = lua_tothread(graph->L, -1);
  lua_Debug frame;
  if (thread == graph->L || !lua_checkstack(thread, 2)) return;
  if (lua_status(thread) == LUA_OK && !lua_getstack(thread, 0, &frame) && lua_isfunction(thread, 1)) {
    lua_pushvalue(thread, 1); // it has not started
    add_frame_function(graph, node, thread, 0);
  }
  if (lua_status(thread) != LUA_YIELD) return;
  for (int level = 0; level < MAX_FRAMES && lua_getstack(thread, level, &frame); level++) {
    lua_getinfo(thread, "f", &frame);
    add_frame_function(graph, node, thread, level);
    const char *name;
    for (int n = 1; n < THREAD_SLOTS && (name = lua_getlocal(thread, &frame, n)); n++) {
      lua_xmove(thread, graph->L, 1);
      lua_Integer key = (lua_Integer)level * THREAD_SLOTS + n;
      LocalKind kind = internals_local_kind(name);
      if (kind != LOCAL_TEMPORARY)
        add_numbered(graph, kind == LOCAL_LOOP_STATE ? -key : key);
      else
        lua_pop(graph->L, 1);
    }
  }
}

static int compare_keys(const void *left, const void *right) {
  const Value *a = left, *b = right; // a field starts with its key
  if (a->form != b->form) return a->form < b->form ? -1 : 1;
  return ((int64_t)a->bits > (int64_t)b->bits) - ((int64_t)a->bits < (int64_t)b->bits);
}

static void sort_fields(Field *fields, size_t count) {
  size_t in_order = 1;
  while (in_order < count && compare_keys(&fields[in_order - 1], &fields[in_order]) < 0) in_order++;
  if (in_order < count) qsort(fields, count, sizeof *fields, compare_keys);
}

static void note_holder(Node *node, int holder, Value key) {
  if (node->holder >= 0) return;
  node->holder = holder;
  node->key = key.form == IS_PLAIN ? key.node : -1;
}

static void scan_node(Graph *graph, int node, size_t most) {
  int known = (int)graph->nodes.count;
  lua_State *L = graph->L;
  size_t first = graph->fields.count;
  switch (graph->nodes.items[node].kind) {
  case NODE_TABLE: scan_table(graph, node, most); break;
  case NODE_FUNCTION: scan_function(graph); break;
  case NODE_THREAD: scan_thread(graph, node); break;
  case NODE_CELL:
    lua_getupvalue(L, -1, graph->nodes.items[node].upvalue);
    add_numbered(graph, 1);
    break;
  case NODE_CLOSURE:
    for (int n = 1; lua_getupvalue(L, -1, n); n++) add_numbered(graph, n);
    break;
  default: break;
  }
  graph->nodes.items[node].first = (uint32_t)first;
  graph->nodes.items[node].count = (int)(graph->fields.count - first);
  for (size_t i = first; i < graph->fields.count; i++) {
    const Field *field = &graph->fields.items[i];
    if (field->value.node >= known) note_holder(&graph->nodes.items[field->value.node], node, field->key);
    if (field->key.node >= known) note_holder(&graph->nodes.items[field->key.node], node, NIL_VALUE);
  }
  if (graph->nodes.items[node].metatable >= known)
    note_holder(&graph->nodes.items[graph->nodes.items[node].metatable], node, NIL_VALUE);
  sort_fields(graph->fields.items + first, graph->fields.count - first);
}

// The list of nodes is its own queue, so depth costs no stack.
void graph_scan(Graph *graph) {
  lua_State *L = graph->L;
  lua_rawgeti(L, LUA_REGISTRYINDEX, graph->anchors);
  for (; graph->scanned < graph->nodes.count; graph->scanned++) {
    lua_rawgeti(L, -1, (lua_Integer)graph->scanned + 1);
    scan_node(graph, (int)graph->scanned, SIZE_MAX);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

void graph_scan_near(Graph *graph) {
  enum { MOST_IN_A_TABLE = 500, MOST_MET = 5000 };
  for (size_t roots = graph->nodes.count; graph->scanned < graph->nodes.count; graph->scanned++) {
    graph->nodes.items[graph->scanned].is_skipped =
        graph->scanned >= roots && graph->fields.count + graph->nodes.count > MOST_MET;
    if (graph->nodes.items[graph->scanned].is_skipped) continue;
    access_push_node(graph, (int)graph->scanned);
    scan_node(graph, (int)graph->scanned, graph->scanned < roots ? SIZE_MAX : MOST_IN_A_TABLE);
    lua_pop(graph->L, 1);
  }
}

// A copied node still has its fields in `source` until graph_import comes to it.
static Value import_value(Graph *graph, const Graph *source, Value value, int *nodes) {
  if (value.node < 0) return value;
  Node node = source->nodes.items[value.node];
  if (nodes[value.node] < 0) nodes[value.node] = graph_find(graph, node.id);
  if (nodes[value.node] < 0) {
    nodes[value.node] = *map_slot(&graph->by_id, (uintptr_t)node.id) = (int)graph->nodes.count;
    node.holder = node.key = -1;
    node.dormant = true;
    ARRAY_PUSH(graph->nodes, node);
    access_push_node(source, value.node);
    anchor(graph, nodes[value.node], -1);
    lua_pop(graph->L, 1);
  }
  return value.form == IS_OBJECT ? object_value(nodes[value.node])
                                 : (Value){value.bits, nodes[value.node], value.form};
}

Value graph_import(Graph *graph, const Graph *source, Value value, int *nodes) {
  Value imported = import_value(graph, source, value, nodes);
  for (; graph->scanned < graph->nodes.count; graph->scanned++) {
    Node node = graph->nodes.items[graph->scanned];
    size_t first = graph->fields.count;
    for (const Field *field = source->fields.items + node.first;
         field < source->fields.items + node.first + node.count; field++) {
      Value key = import_value(graph, source, field->key, nodes);
      ARRAY_PUSH(graph->fields, (Field){key, import_value(graph, source, field->value, nodes)});
    }
    sort_fields(graph->fields.items + first, (size_t)node.count);
    node.first = (uint32_t)first;
    node.metatable = import_value(graph, source, object_value(node.metatable), nodes).node;
    graph->nodes.items[graph->scanned] = node;
  }
  return imported;
}

const Field *graph_field(const Graph *graph, int node, Value key) {
  return bsearch(&key, graph_fields(graph, node), (size_t)graph->nodes.items[node].count, sizeof(Field),
                 compare_keys);
}

List graph_list(const Graph *graph, int node) {
  const Node *table = &graph->nodes.items[node];
  const Field *start = graph_fields(graph, node), *end = start + table->count;
  if (table->kind == NODE_CLOSURE || table->kind == NODE_THREAD) return (List){start, table->count};
  if (table->kind != NODE_TABLE || start == end || start->key.form != IS_INTEGER) return (List){0};
  const Field *one = graph_field(graph, node, integer_value(1)), *last = one;
  if (!one) return (List){0};
  while (last + 1 < end && same_value(last[1].key, integer_value(last - one + 2))) last++;
  return (List){one, (int)(last - one) + 1};
}

bool graph_has_holes(const Graph *graph, int node) {
  if (node < 0) return false;
  List list = graph_list(graph, node);
  const Field *at = list.count ? list.items + list.count : graph_fields(graph, node);
  for (; at < graph_fields(graph, node) + graph->nodes.items[node].count && at->key.form == IS_INTEGER; at++)
    if ((lua_Integer)at->key.bits > 0) return true;
  return false;
}

void graph_set_field(Graph *graph, int node, Field field) {
  const Field *existing = graph_field(graph, node, field.key);
  if (existing) {
    graph->fields.items[existing - graph->fields.items] = field;
    return;
  }
  Node *table = &graph->nodes.items[node];
  size_t count = (size_t)table->count++;
  if (table->first + count != graph->fields.count) { // move to the end, where there is room to grow
    ARRAY_RESERVE(graph->fields, count);
    memcpy(graph->fields.items + graph->fields.count, graph_fields(graph, node), count * sizeof field);
    table->first = (uint32_t)graph->fields.count;
    graph->fields.count += count;
  }
  ARRAY_PUSH(graph->fields, field);
  Field *fields = graph->fields.items + table->first;
  for (; count > 0 && compare_keys(&fields[count - 1], &field) > 0; count--)
    fields[count] = fields[count - 1];
  fields[count] = field;
}

void graph_rebind(Graph *graph, int node) {
  Node *rebound = &graph->nodes.items[node];
  lua_State *L = graph->L;
  rebound->id = rebound->kind == NODE_CELL ? lua_upvalueid(L, -1, rebound->upvalue) : lua_topointer(L, -1);
  anchor(graph, node, -1);
  lua_pop(L, 1);
}

void graph_index_again(Graph *graph) {
  map_free(&graph->by_id);
  for (size_t i = 0; i < graph->nodes.count; i++)
    *map_slot(&graph->by_id, (uintptr_t)graph->nodes.items[i].id) = (int)i;
}
