// A hash map from non-zero 64-bit keys to non-negative ints. All zeros is an empty one; its holder frees it.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  struct MapEntry *entries;
  size_t count, capacity;
} Map;

// -1 for a key that is not there.
int map_get(const Map *map, uint64_t key);
// Where the key's value is kept, which starts as -1. It is good until the next call.
int *map_slot(Map *map, uint64_t key);
void map_remove(Map *map, uint64_t key);
void map_free(Map *map);
