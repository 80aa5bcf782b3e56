// A map from addresses to non-negative ints, in which neighbouring addresses have neighbouring entries.
// Objects are mostly met in the order in which they were made, so this misses the cache far less than hashing
// does.
#pragma once

#include "base/array.h"
#include "base/map.h"

enum {
  ADDRESS_PAGE = 1024,
  ADDRESS_STEP = 8,
  ADDRESS_ENTRIES = ADDRESS_PAGE / ADDRESS_STEP,
  ADDRESS_RECENT = 64
};

// All zeros is an empty one; its holder frees it.
typedef struct {
  Map pages; // where each page's entries start
  ARRAY(int) entries;
  struct {
    uint64_t page;
    int start;
  } recent[ADDRESS_RECENT];
} Addresses;

// An address that is not aligned belongs to a page of its own remainder.
static inline uint64_t addresses_page(const void *address) {
  return ((uintptr_t)address / ADDRESS_PAGE + 1) | (uint64_t)((uintptr_t)address % ADDRESS_STEP) << 60;
}

int addresses_open_page(Addresses *addresses, uint64_t page);

// Where the address's value is kept, which starts as -1. It is good until the next call.
static inline int *addresses_slot(Addresses *addresses, const void *address) {
  uint64_t page = addresses_page(address);
  int start = addresses->recent[page % ADDRESS_RECENT].page == page
                  ? addresses->recent[page % ADDRESS_RECENT].start
                  : addresses_open_page(addresses, page);
  return &addresses->entries.items[(size_t)start + (uintptr_t)address % ADDRESS_PAGE / ADDRESS_STEP];
}

// -1 for an address that is not there.
static inline int addresses_get(const Addresses *addresses, const void *address) {
  int start = map_get(&addresses->pages, addresses_page(address));
  return start < 0
             ? -1
             : addresses->entries.items[(size_t)start + (uintptr_t)address % ADDRESS_PAGE / ADDRESS_STEP];
}

// Keeps the storage.
void addresses_empty(Addresses *addresses);
void addresses_free(Addresses *addresses);
