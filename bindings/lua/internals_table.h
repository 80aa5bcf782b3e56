// The part of lua/internals.h that describes tables, from lobject.h and ltable.c.
#pragma once

#include "lua/internals.h"

#include <string.h>

enum {
  SLOT_COLLECTED = 1 << 6, // set in the tag of whatever the collector owns
  SLOT_SHORT_STRING = LUA_TSTRING | SLOT_COLLECTED,
  SLOT_TABLE = LUA_TTABLE | SLOT_COLLECTED,
  SLOT_TRUE = LUA_TBOOLEAN | 1 << 4,
};

// An entry of the hash part. The key of one whose value is nil may have been freed.
typedef struct {
  lua_Integer value;
  unsigned char tag, key_tag;
  int next;
  lua_Integer key;
} HashNode;

typedef struct {
  void *next;
  unsigned char tag, marked, flags, node_bits;
  unsigned array_limit;
  const Slot *array;
  const HashNode *nodes, *last_free;
} TableStart;

typedef struct {
  void *next;
  unsigned char tag, marked, extra, short_length;
  unsigned hash;
  size_t long_length;
  char bytes[];
} StringStart;

static inline bool tag_is_nil(unsigned char tag) { return (tag & SLOT_TYPE) == LUA_TNIL; }

static inline Slot hash_node_key(const HashNode *node) {
  return (Slot){.integer = node->key, .tag = node->key_tag};
}

static inline const char *slot_string(const Slot *slot, size_t *length) {
  const StringStart *string = slot->pointer;
  *length = slot->tag == SLOT_SHORT_STRING ? string->short_length : string->long_length;
  return string->bytes;
}

static inline bool table_has_nodes(const TableStart *table) { return table->last_free != NULL; }

static inline size_t table_node_count(const TableStart *table) { return (size_t)1 << table->node_bits; }

// The array part holds the keys from 1 to this. `#` may lower the limit, within one power of two.
static inline size_t table_array_size(const TableStart *table) {
  enum { LIMIT_IS_LOWERED = 1 << 7 };
  unsigned limit = table->array_limit, bits = LUA_VERSION_RELEASE_NUM == 50400 ? table->marked : table->flags;
  return bits & LIMIT_IS_LOWERED && limit & (limit - 1) ? (size_t)2 << (31 - __builtin_clz(limit)) : limit;
}

// A table has a flag for each of six metamethods that it is known to lack, and Lua clears them all whenever a
// key may have been added. So a table that has none of those keys can be watched for new ones.
enum { LACKS_METAMETHODS = 0x3F };

static inline void table_watch(TableStart *table) { table->flags |= LACKS_METAMETHODS; }

static inline bool table_may_have_grown(const TableStart *table) {
  return (table->flags & LACKS_METAMETHODS) != LACKS_METAMETHODS;
}

// Whether a table that holds this string as a key cannot be watched.
bool internals_prevents_watching(const char *key);

// Whether the running C function's caller takes one result, and only tests it for truth or for nil.
bool internals_result_is_only_tested(lua_State *L);
