#include "graph/scan.h"

#include "graph/access.h"
#include "host/environment.h"
#include "host/upvalues.h"
#include "lua/box.h"
#include "lua/mat4.h"
#include "lua/vector.h"
#include "outside/io_library.h"

static void classify_userdata(lua_State *L, Node *node) {
  const Handle *box = box_test(L, -1);
  const Vector *vector = vector_test(L, -1);
  const Matrix *matrix = mat4_test(L, -1);
  node->kind = box ? NODE_BOX : NODE_USERDATA;
  if (box && box->object) node->content_hash = hash_string(object_content_hash(box->object), box->type->name);
  if (vector) node->content_hash = hash_bytes(0, vector->values, (size_t)vector->size * sizeof(double));
  if (matrix) node->content_hash = hash_bytes(1, matrix, sizeof *matrix);
  node->is_value = vector || matrix;
  if (!box && !vector && !matrix) io_fingerprint(L, -1, &node->content_hash);
}

static void classify_function(lua_State *L, Node *node) {
  if (!lua_iscfunction(L, -1)) {
    node->kind = NODE_FUNCTION;
  } else if (lua_upvalueid(L, -1, 1) && !environment_is_library_function(L, -1)) {
    node->kind = NODE_CLOSURE;
    io_fingerprint(L, -1, &node->content_hash);
  } else {
    node->content_hash = (uintptr_t)node->id;
  }
}

static Node *add_node(Graph *graph, const void *id, Slot slot) {
  ARRAY_RESERVE(graph->nodes, 1);
  Node *node = &graph->nodes.items[graph->nodes.count++];
  *node = (Node){.id = id, .object = slot.pointer, .tag = slot.tag, .metatable = -1, .holder = -1, .key = -1};
  return node;
}

static void classify(const Graph *graph, Node *node, Slot slot) {
  int type = slot.tag & SLOT_TYPE;
  // The registry holds Luster's own things, the graphs among them, and is only compared.
  if (type == LUA_TTABLE && slot.pointer != graph->registry) {
    node->kind = NODE_TABLE;
  } else if (type == LUA_TSTRING) {
    size_t length;
    node->name = slot_string(&slot, &length);
    node->length = length < INT32_MAX ? (int)length : INT32_MAX;
    node->content_hash = name_hash((Span){node->name, node->name + length});
  } else if (type == LUA_TTHREAD) {
    node->kind = NODE_THREAD;
  } else if (type == LUA_TUSERDATA || type == LUA_TFUNCTION) {
    stack_push(graph->L, slot.integer, slot.tag);
    (type == LUA_TUSERDATA ? classify_userdata : classify_function)(graph->L, node);
    lua_pop(graph->L, 1);
  } else {
    node->content_hash = (uintptr_t)node->id;
  }
}

static const void *id_of(lua_State *L, Slot slot) {
  // Light userdata may hold the address of something else in the graph, or none.
  if (slot.tag == LUA_TLIGHTUSERDATA)
    return (const void *)~(uintptr_t)slot.pointer; // NOLINT(performance-no-int-to-ptr)
  if ((slot.tag & SLOT_TYPE) != LUA_TUSERDATA) return slot.pointer;
  stack_push(L, slot.integer, slot.tag);
  const void *id = lua_topointer(L, -1);
  lua_pop(L, 1);
  return id;
}

static inline Value take_slot(Graph *graph, Slot slot, bool as_key) {
  int type = slot.tag & SLOT_TYPE;
  if (type == LUA_TNUMBER)
    return (Value){(uint64_t)slot.integer, -1, slot.tag == SLOT_INTEGER ? IS_INTEGER : IS_FLOAT};
  if (type == LUA_TBOOLEAN) return (Value){slot.tag == SLOT_TRUE, -1, IS_BOOLEAN};
  if (type == LUA_TNIL) return NIL_VALUE;
  const void *id = id_of(graph->L, slot);
  int *known = addresses_slot(&graph->by_id, id), index = *known;
  if (index < 0) {
    index = *known = (int)graph->nodes.count;
    classify(graph, add_node(graph, id, slot), slot);
  }
  Node *node = &graph->nodes.items[index];
  node->references++;
  return node->kind == NODE_PLAIN || (node->is_value && !as_key)
             ? (Value){node->content_hash, index, IS_PLAIN}
             : object_value(index);
}

static Value take_top(Graph *graph, bool as_key) {
  Value value = take_slot(graph, *stack_slot(graph->L, -1), as_key);
  lua_pop(graph->L, 1);
  return value;
}

Value graph_take(Graph *graph, bool as_key) {
  Value value = take_slot(graph, *stack_slot(graph->L, -1), as_key);
  graph_anchor(graph);
  lua_pop(graph->L, 1);
  return value;
}

static void add_numbered(Graph *graph, lua_Integer key) {
  Value value = take_top(graph, false);
  ARRAY_PUSH(graph->fields, (Field){integer_value(key), value});
}

// Reading a table's own storage is several times as quick as lua_next.
static void scan_table(Graph *graph, int node, size_t most) {
  const TableStart *table = graph->nodes.items[node].object;
  size_t items = table_array_size(table), entries = table_has_nodes(table) ? table_node_count(table) : 0;
  if ((graph->nodes.items[node].is_skipped = items + entries > most)) return;
  ARRAY_RESERVE(graph->fields, items + entries);
  Field *next = graph->fields.items + graph->fields.count;
  for (size_t i = 0; i < items; i++)
    if (!tag_is_nil(table->array[i].tag))
      *next++ = (Field){integer_value((lua_Integer)i + 1), take_slot(graph, table->array[i], false)};
  for (const HashNode *entry = table->nodes; entry < table->nodes + entries; entry++) {
    if (tag_is_nil(entry->tag)) continue;
    next->key = take_slot(graph, hash_node_key(entry), true);
    next++->value = take_slot(graph, (Slot){.integer = entry->value, .tag = entry->tag}, false);
  }
  graph->fields.count = (size_t)(next - graph->fields.items);
  if (!table_metatable(table)) return;
  int metatable = take_slot(graph, (Slot){.pointer = table_metatable(table), .tag = SLOT_TABLE}, false).node;
  graph->nodes.items[node].metatable = metatable;
}

// The rest of the scan_ functions have the object on top of the stack.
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
    int *slot = addresses_slot(&graph->by_id, id), cell = *slot;
    if (cell < 0) {
      cell = *slot = (int)graph->nodes.count;
      Node *node = add_node(graph, id, *stack_slot(L, -1));
      node->kind = NODE_CELL;
      node->name = name;
      node->upvalue = n;
      node->content_hash = graph->is_base ? hash_cell(L, name) : 0;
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
        internals_hash_code(graph->L, graph->nodes.items[node].content_hash);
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

static void note_holder(Node *node, int holder, Value key) {
  if (node->holder >= 0) return;
  node->holder = holder;
  node->key = key.form == IS_PLAIN ? key.node : -1;
}

static void scan_upvalues_or_locals(Graph *graph, int node) {
  lua_State *L = graph->L;
  access_push_node(graph, node);
  switch (graph->nodes.items[node].kind) {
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
  lua_pop(L, 1);
}

static void scan_node(Graph *graph, int index, size_t most) {
  int known = (int)graph->nodes.count;
  size_t first = graph->fields.count;
  if (graph->nodes.items[index].kind == NODE_TABLE)
    scan_table(graph, index, most);
  else
    scan_upvalues_or_locals(graph, index);
  Node *nodes = graph->nodes.items;
  for (size_t i = first; (int)graph->nodes.count > known && i < graph->fields.count; i++) {
    const Field *field = &graph->fields.items[i];
    if (field->value.node >= known) note_holder(&nodes[field->value.node], index, field->key);
    if (field->key.node >= known) note_holder(&nodes[field->key.node], index, NIL_VALUE);
  }
  if (nodes[index].metatable >= known) note_holder(&nodes[nodes[index].metatable], index, NIL_VALUE);
  graph_close_node(graph, index, first);
}

// The list of nodes is its own queue, so depth costs no stack.
void graph_scan(Graph *graph) {
  bool was_collecting = graph_hold_still(graph->L);
  for (; graph->scanned < graph->nodes.count; graph->scanned++)
    scan_node(graph, (int)graph->scanned, SIZE_MAX);
  graph_anchor(graph);
  graph_carry_on(graph->L, was_collecting);
}

void graph_scan_near(Graph *graph) {
  enum { MOST_IN_A_TABLE = 512, MOST_MET = 5000 };
  for (size_t roots = graph->nodes.count; graph->scanned < graph->nodes.count; graph->scanned++) {
    bool is_root = graph->scanned < roots;
    if (is_root || graph->fields.count + graph->nodes.count < MOST_MET)
      scan_node(graph, (int)graph->scanned, is_root ? SIZE_MAX : MOST_IN_A_TABLE);
    else
      graph->nodes.items[graph->scanned].is_skipped = true;
  }
  graph_anchor(graph);
}

void graph_scan_except(Graph *graph, bool (*is_left)(const void *id, const void *context),
                       const void *context) {
  for (; graph->scanned < graph->nodes.count; graph->scanned++)
    if (is_left(graph->nodes.items[graph->scanned].id, context))
      graph->nodes.items[graph->scanned].is_skipped = true;
    else
      scan_node(graph, (int)graph->scanned, SIZE_MAX);
  graph_anchor(graph);
}
