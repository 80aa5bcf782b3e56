#include "graph/addresses.h"

int addresses_open_page(Addresses *addresses, uint64_t page) {
  int *start = map_slot(&addresses->pages, page);
  if (*start < 0) {
    *start = (int)addresses->entries.count;
    ARRAY_RESERVE(addresses->entries, ADDRESS_ENTRIES);
    memset(addresses->entries.items + *start, 0xFF, ADDRESS_ENTRIES * sizeof(int));
    addresses->entries.count += ADDRESS_ENTRIES;
  }
  addresses->recent[page % ADDRESS_RECENT].page = page;
  return addresses->recent[page % ADDRESS_RECENT].start = *start;
}

void addresses_empty(Addresses *addresses) {
  map_free(&addresses->pages);
  addresses->entries.count = 0;
  memset(addresses->recent, 0, sizeof addresses->recent);
}

void addresses_free(Addresses *addresses) {
  addresses_empty(addresses);
  ARRAY_FREE(addresses->entries);
}
