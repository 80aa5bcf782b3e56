#include "lua/order_sort.h"

#include "base/memory.h"
#include "lua/heap.h"

typedef enum { NUMBERS, STRINGS, BOOLEANS, OBJECTS, ADDRESSES, GROUPS } Group;

static Group group_of(unsigned char tag) {
  int type = tag & SLOT_TYPE;
  if (type == LUA_TSTRING) return STRINGS;
  if (type == LUA_TNUMBER) return NUMBERS;
  if (type == LUA_TBOOLEAN) return BOOLEANS;
  return tag & SLOT_COLLECTED ? OBJECTS : ADDRESSES;
}

#define SIGN_OF_DIFFERENCE(a, b) (((a) > (b)) - ((a) < (b)))

// A float that is a key is never a whole number that an integer could hold.
static int compare_numbers(const Slot *a, const Slot *b) {
  if (a->tag == b->tag)
    return a->tag == SLOT_INTEGER ? SIGN_OF_DIFFERENCE(a->integer, b->integer)
                                  : SIGN_OF_DIFFERENCE(a->real, b->real);
  if (a->tag == SLOT_INTEGER) return (lua_Number)a->integer <= b->real ? -1 : 1;
  return (lua_Number)b->integer <= a->real ? 1 : -1;
}

static int compare_strings(const Slot *a, const Slot *b) {
  size_t a_length, b_length;
  const char *a_bytes = slot_string(a, &a_length), *b_bytes = slot_string(b, &b_length);
  if (a_bytes[0] != b_bytes[0]) return (unsigned char)a_bytes[0] - (unsigned char)b_bytes[0];
  int order = memcmp(a_bytes, b_bytes, a_length < b_length ? a_length : b_length);
  return order ? order : SIGN_OF_DIFFERENCE(a_length, b_length);
}

int order_compare(const Slot *a, const Slot *b) {
  Group group = group_of(a->tag);
  if (group != group_of(b->tag)) return (int)group - (int)group_of(b->tag);
  if (group == STRINGS) return compare_strings(a, b);
  if (group == NUMBERS) return compare_numbers(a, b);
  if (group == BOOLEANS) return a->tag - b->tag;
  // An object shares its serial with any that a save has put in its place.
  int order =
      group == OBJECTS ? SIGN_OF_DIFFERENCE(heap_serial(slot_block(a)), heap_serial(slot_block(b))) : 0;
  return order ? order : SIGN_OF_DIFFERENCE((uintptr_t)a->pointer, (uintptr_t)b->pointer);
}

// Within a group, a key with a lower rank comes first. Equal ranks decide nothing.
typedef struct {
  uint64_t rank;
  const HashNode *node;
} Item;

enum { FEW = 12, MOST_BITS = 11, DEEPEST = 32, ON_STACK = 64 };

// The eight bytes from `depth` on, a multiple of eight. The heap's blocks end at such a place too.
__attribute__((no_sanitize_address)) static inline uint64_t rank_of_string(const Slot *key, size_t depth) {
  size_t length;
  const char *bytes = slot_string(key, &length);
  if (length <= depth) return 0;
  uint64_t rank;
  __builtin_memcpy(&rank, bytes + depth, sizeof rank);
  if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) rank = __builtin_bswap64(rank);
  return length - depth < sizeof rank ? rank & ~(UINT64_MAX >> 8 * (length - depth)) : rank;
}

static inline uint64_t rank_of(const HashNode *node, size_t depth) {
  Slot key = hash_node_key(node);
  uint64_t rank = 0;
  switch (group_of(key.tag)) {
  case STRINGS: return rank_of_string(&key, depth);
  case NUMBERS: {
    double number = key.tag == SLOT_INTEGER ? (double)key.integer : key.real;
    memcpy(&rank, &number, sizeof rank);
    return rank >> 63 ? ~rank : rank | 1ULL << 63;
  }
  case OBJECTS: return heap_serial(slot_block(&key));
  default: return 0;
  }
}

static inline int compare_items(const void *left, const void *right) {
  const Item *a = left, *b = right;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  Slot a_key = hash_node_key(a->node), b_key = hash_node_key(b->node);
  return order_compare(&a_key, &b_key);
}

static void insertion_sort(Item *items, size_t count) {
  for (size_t i = 1; i < count; i++) {
    Item item = items[i];
    size_t at = i;
    for (; at > 0 && compare_items(&item, &items[at - 1]) < 0; at--) items[at] = items[at - 1];
    items[at] = item;
  }
}

static int bits_in(uint64_t number) { return 64 - __builtin_clzll(number); }

// NOLINTBEGIN(misc-no-recursion): each level uses up at least four bits of DEEPEST bytes
static void sort_group(Item *items, Item *spare, size_t count, size_t depth);

static void sort_equal_ranks(Item *items, Item *spare, size_t count, size_t depth) {
  depth += sizeof items->rank;
  if (depth == DEEPEST || group_of(items->node->key_tag) != STRINGS) {
    qsort(items, count, sizeof *items, compare_items);
    return;
  }
  for (size_t i = 0; i < count; i++) items[i].rank = rank_of(items[i].node, depth);
  sort_group(items, spare, count, depth);
}

// Deals the items into buckets by the highest bits in which their ranks differ, and sorts each.
static void sort_by_buckets(Item *items, Item *spare, size_t count, size_t depth, uint64_t least,
                            uint64_t span) {
  int bits = bits_in(count) < MOST_BITS ? bits_in(count) : MOST_BITS;
  int shift = bits_in(span) > bits ? bits_in(span) - bits : 0;
  size_t buckets = (size_t)(span >> shift) + 1;
  uint32_t places[1 << MOST_BITS];
  memset(places, 0, buckets * sizeof *places);
  for (size_t i = 0; i < count; i++) places[(items[i].rank - least) >> shift]++;
  for (uint32_t bucket = 0, start = 0; bucket < buckets; bucket++) {
    uint32_t size = places[bucket];
    places[bucket] = start;
    start += size;
  }
  for (size_t i = 0; i < count; i++) spare[places[(items[i].rank - least) >> shift]++] = items[i];
  memcpy(items, spare, count * sizeof *items);
  size_t unsorted = 0; // small buckets that lie side by side are sorted in one go
  for (size_t bucket = 0, start = 0; bucket < buckets; start = places[bucket++]) {
    if (places[bucket] - start <= FEW) continue;
    insertion_sort(items + unsorted, start - unsorted);
    sort_group(items + start, spare, places[bucket] - start, depth);
    unsorted = places[bucket];
  }
  insertion_sort(items + unsorted, count - unsorted);
}

static void sort_group(Item *items, Item *spare, size_t count, size_t depth) {
  if (count <= FEW) {
    insertion_sort(items, count);
    return;
  }
  uint64_t least = UINT64_MAX, most = 0;
  for (size_t i = 0; i < count; i++) {
    if (items[i].rank < least) least = items[i].rank;
    if (items[i].rank > most) most = items[i].rank;
  }
  if (least == most)
    sort_equal_ranks(items, spare, count, depth);
  else
    sort_by_buckets(items, spare, count, depth, least, most - least);
}
// NOLINTEND(misc-no-recursion)

uint32_t order_first(const HashNode *nodes, const uint32_t *indices, size_t count) {
  Item least = {0};
  Group least_group = GROUPS;
  for (size_t i = 0; i < count; i++) {
    Item item = {rank_of(&nodes[indices[i]], 0), &nodes[indices[i]]};
    Group group = group_of(item.node->key_tag);
    if (group > least_group || (group == least_group && compare_items(&item, &least) > 0)) continue;
    least = item;
    least_group = group;
  }
  return (uint32_t)(least.node - nodes);
}

void order_sort(const HashNode *nodes, uint32_t *indices, size_t count) {
  Item few[2 * ON_STACK], *items = count <= ON_STACK ? few : memory_resize(NULL, 2 * count, sizeof *items);
  size_t places[GROUPS + 1] = {0};
  for (size_t i = 0; i < count; i++) places[group_of(nodes[indices[i]].key_tag) + 1]++;
  for (Group group = 1; group < GROUPS; group++) places[group] += places[group - 1];
  for (size_t i = 0; i < count; i++) {
    const HashNode *node = &nodes[indices[i]];
    items[places[group_of(node->key_tag)]++] = (Item){rank_of(node, 0), node};
  }
  for (size_t group = 0, start = 0; group < GROUPS; start = places[group++])
    if (places[group] - start > 1) sort_group(items + start, items + count, places[group] - start, 0);
  for (size_t i = 0; i < count; i++) indices[i] = (uint32_t)(items[i].node - nodes);
  if (items != few) free(items);
}
