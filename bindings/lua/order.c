#include "lua/order.h"

#include "base/root.h"
#include "lua/heap.h"
#include "lua/library.h"
#include "lua/order_sort.h"

// Finding the first key takes one pass, and sorting about as long as this many.
enum { SCANS_WORTH_A_SORT = 8, MOST_NODES_SORTED_AT_ONCE = 16 };
static const uint32_t UNKNOWN = UINT32_MAX;

// The order of a table's hash part. It is the table's annex, and good until a key is added.
typedef struct {
  Annex annex;
  const HashNode *nodes;
  lua_Integer last_key; // that `next` returned
  unsigned char last_tag, node_bits, scans;
  bool is_sorted; // otherwise the list has only the first key
  bool is_watched;
  unsigned inheritances;
  // Positions in the list. No key before `first` has a value, and none before `cursor` is after the last key.
  uint32_t count, first, cursor;
  uint32_t list[]; // indices of nodes
} Order;

static unsigned inheritances; // each may change any order
ROOT_STATE(inheritances, LIFETIME_RUN, NULL)
ROOT_REWOUND(inheritances)

static bool fits(const Order *order, const TableStart *table) {
  return order && order->nodes == table->nodes && order->node_bits == table->node_bits &&
         order->inheritances == inheritances;
}

static bool is_current(const Order *order, const TableStart *table) {
  return fits(order, table) && order->is_watched && !table_may_have_grown(table);
}

static bool was_last(const Order *order, const Slot *key) {
  if (!order || order->last_tag != key->tag || tag_is_nil(key->tag)) return false;
  return order->last_key == key->integer || (key->tag & SLOT_TYPE) == LUA_TBOOLEAN;
}

// Lists the nodes that have values, in no order.
static void list_nodes(Order *order, TableStart *table) {
  uint32_t count = 0;
  const HashNode *nodes = table->nodes;
  for (size_t i = 0, end = table_node_count(table); i < end; i++) {
    order->list[count] = (uint32_t)i;
    count += !tag_is_nil(nodes[i].tag);
  }
  bool is_watched = true;
  for (uint32_t i = 0; i < count; i++) {
    Slot key = hash_node_key(&nodes[order->list[i]]);
    size_t length;
    const char *name = key.tag == SLOT_SHORT_STRING ? slot_string(&key, &length) : "";
    if (name[0] == '_' && internals_prevents_watching(name)) is_watched = false;
  }
  if (is_watched) table_watch(table);
  order->is_watched = is_watched;
  order->count = count;
  order->first = 0;
  order->cursor = UNKNOWN;
}

static void sort(Order *order, TableStart *table) {
  list_nodes(order, table);
  order_sort(table->nodes, order->list, order->count);
  order->is_sorted = true;
}

static void find_first(Order *order, TableStart *table) {
  list_nodes(order, table);
  order->scans++;
  if (order->count == 0) return;
  order->list[0] = order_first(table->nodes, order->list, order->count);
  order->count = 1;
}

// A loop that takes one key and adds others would pay for a whole sort each time round.
static Order *renew(Order *order, TableStart *table, bool wants_only_first) {
  if (order && order->is_sorted && tag_is_nil(order->last_tag))
    wants_only_first = false; // it was walked to its end
  if (!order || order->node_bits != table->node_bits)
    order = heap_attach(table, offsetof(Order, list) + table_node_count(table) * sizeof *order->list);
  order->nodes = table->nodes;
  order->node_bits = table->node_bits;
  order->inheritances = inheritances;
  order->last_tag = LUA_TNIL;
  order->scans = 0;
  order->is_sorted = false;
  if (wants_only_first && table_node_count(table) > MOST_NODES_SORTED_AT_ONCE)
    find_first(order, table);
  else
    sort(order, table);
  return order;
}

static uint32_t skip_removed(const Order *order, uint32_t position, uint32_t end) {
  while (position < end && tag_is_nil(order->nodes[order->list[position]].tag)) position++;
  return position;
}

static uint32_t first_position(Order *order, TableStart *table) {
  if (!order->is_sorted && order->count && skip_removed(order, 0, 1) == 1)
    (order->scans < SCANS_WORTH_A_SORT ? find_first : sort)(order, table);
  return order->first = skip_removed(order, order->first, order->count);
}

// A removed key may have been freed, so the search compares only those that have values.
static uint32_t position_after(Order *order, TableStart *table, const Slot *key) {
  if (!order->is_sorted) sort(order, table);
  uint32_t low = order->first, high = order->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2, held = skip_removed(order, middle, high);
    Slot other = held < high ? hash_node_key(&order->nodes[order->list[held]]) : *key;
    if (held < high && order_compare(&other, key) <= 0)
      low = held + 1;
    else
      high = middle;
  }
  return low;
}

// How many keys of the array part are not after this one.
static size_t array_keys_up_to(const Slot *key, size_t size) {
  if (key->tag == SLOT_INTEGER)
    return key->integer < 0 ? 0 : (lua_Unsigned)key->integer < size ? (size_t)key->integer : size;
  if (key->tag == SLOT_FLOAT)
    return key->real < 0 ? 0 : key->real < (lua_Number)size ? (size_t)key->real : size;
  return tag_is_nil(key->tag) ? 0 : size;
}

static size_t skip_holes(const TableStart *table, size_t index, size_t end) {
  while (index < end && tag_is_nil(table->array[index].tag)) index++;
  return index;
}

static int push_item(lua_State *L, const TableStart *table, size_t index) {
  stack_push(L, (lua_Integer)index + 1, SLOT_INTEGER);
  stack_push(L, table->array[index].integer, table->array[index].tag);
  return 2;
}

static int push_end(lua_State *L) {
  stack_push(L, 0, LUA_TNIL);
  return 1;
}

// Lua's own `next`, which also refuses a key that the table has never had.
static int push_unordered(lua_State *L) {
  lua_settop(L, 2);
  lua_pushvalue(L, 2);
  return lua_next(L, 1) ? 2 : push_end(L);
}

// Any key serves `if next(t)`, except one that is false.
static bool any_key_will_do(lua_State *L, const TableStart *table) {
  if (table_node_count(table) <= MOST_NODES_SORTED_AT_ONCE || !internals_result_is_only_tested(L))
    return false;
  lua_pushboolean(L, false);
  return lua_rawget(L, 1) == LUA_TNIL;
}

// Pushes the earlier of the node at the cursor and the array's first item after `key`.
static inline int push_earlier(lua_State *L, Order *order, const TableStart *table, const Slot *key) {
  enum { LOOK_AHEAD = 8 };
  uint32_t position = skip_removed(order, order->cursor, order->count);
  const HashNode *node = position < order->count ? &order->nodes[order->list[position]] : NULL;
  size_t size = table_array_size(table);
  if (size > 0) {
    Slot limit = node ? hash_node_key(node) : (Slot){.tag = SLOT_TRUE};
    size_t end = array_keys_up_to(&limit, size), index = skip_holes(table, array_keys_up_to(key, size), end);
    if (index < end) {
      order->cursor = order->is_sorted ? position : UNKNOWN;
      order->last_key = (lua_Integer)index + 1;
      order->last_tag = SLOT_INTEGER;
      return push_item(L, table, index);
    }
  }
  order->cursor = order->is_sorted ? position + (node != NULL) : UNKNOWN;
  order->last_tag = node ? node->key_tag : LUA_TNIL;
  if (!node) return push_end(L);
  if (position + LOOK_AHEAD < order->count)
    __builtin_prefetch(&order->nodes[order->list[position + LOOK_AHEAD]]);
  order->last_key = node->key;
  stack_push(L, node->key, node->key_tag);
  stack_push(L, node->value, node->tag);
  return 2;
}

// For a call that does not simply carry on from the last.
__attribute__((noinline)) static int seek_and_push(lua_State *L, TableStart *table, Slot key) {
  Order *order = (Order *)heap_annex(table);
  bool starts = tag_is_nil(key.tag), is_good = is_current(order, table);
  if (starts && !is_good && any_key_will_do(L, table)) return push_unordered(L);
  if (!starts && !was_last(order, &key)) push_unordered(L);
  if (!is_good) order = renew(order, table, starts);
  uint32_t position = starts ? first_position(order, table) : position_after(order, table, &key);
  order->cursor = position;
  return push_earlier(L, order, table, &key);
}

// A traversal that is under way does not look for new keys. It may not add any, and the mere sign of one, as
// from rawset, would cost a sort at each step.
int order_next(lua_State *L) {
  static const Slot NIL = {.tag = LUA_TNIL};
  int count = stack_count(L);
  if (count < 1 || stack_slot(L, 1)->tag != SLOT_TABLE) return luaL_typeerror(L, 1, "table");
  TableStart *table = stack_slot(L, 1)->pointer;
  const Slot *key = count < 2 ? &NIL : stack_slot(L, 2);
  if (table_has_nodes(table)) {
    Order *order = (Order *)heap_annex(table);
    bool carries_on = was_last(order, key) && fits(order, table) && order->cursor != UNKNOWN;
    return carries_on ? push_earlier(L, order, table, key) : seek_and_push(L, table, *key);
  }
  size_t size = table_array_size(table), index = 0;
  if (key->tag == SLOT_INTEGER && (lua_Unsigned)key->integer - 1 < size)
    index = (size_t)key->integer;
  else if (!tag_is_nil(key->tag))
    return push_unordered(L);
  index = skip_holes(table, index, size);
  return index < size ? push_item(L, table, index) : push_end(L);
}

static int three_results(lua_State *L, int status, lua_KContext context) {
  (void)L, (void)status, (void)context;
  return 3;
}

static int l_pairs(lua_State *L) {
  luaL_checkany(L, 1);
  if (luaL_getmetafield(L, 1, "__pairs") == LUA_TNIL) {
    lua_pushcfunction(L, order_next);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
  }
  lua_pushvalue(L, 1);
  lua_callk(L, 1, 3, 0, three_results);
  return 3;
}

// As Lua's own, with a short way to the items that lie in a table's array.
static int next_in_list(lua_State *L) {
  const Slot *list = stack_slot(L, 1), *last = list + 1;
  if (stack_count(L) == 2 && list->tag == SLOT_TABLE && last->tag == SLOT_INTEGER) {
    const TableStart *table = list->pointer;
    lua_Unsigned index = (lua_Unsigned)last->integer;
    if (index < table->array_limit && !tag_is_nil(table->array[index].tag)) return push_item(L, table, index);
  }
  lua_Integer key = (lua_Integer)((lua_Unsigned)luaL_checkinteger(L, 2) + 1);
  lua_pushinteger(L, key);
  return lua_geti(L, 1, key) == LUA_TNIL ? 1 : 2;
}

static int l_ipairs(lua_State *L) {
  luaL_checkany(L, 1);
  lua_pushcfunction(L, next_in_list);
  lua_pushvalue(L, 1);
  lua_pushinteger(L, 0);
  return 3;
}

void order_open(lua_State *L) {
  library_add(L, "_G", (luaL_Reg[]){{"next", order_next}, {"pairs", l_pairs}, {"ipairs", l_ipairs}, {0}});
}

static void *object_at(lua_State *L, int index) {
  const Slot *slot = stack_slot(L, index);
  return slot->tag & SLOT_COLLECTED && (slot->tag & SLOT_TYPE) != LUA_TSTRING ? slot_block(slot) : NULL;
}

void order_inherit(lua_State *L, int successor, int predecessor) {
  if (!object_at(L, successor) || !object_at(L, predecessor)) return;
  heap_set_serial(object_at(L, successor), heap_serial(object_at(L, predecessor)));
  inheritances++;
}
