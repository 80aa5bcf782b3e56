#include "base/map.h"

#include "base/memory.h"

typedef struct MapEntry {
  uint64_t key;
  int value;
} MapEntry;

static size_t home_of(const Map *map, uint64_t key) {
  return (size_t)((key ^ key >> 32) * 0x9E3779B97F4A7C15 >> 32) & (map->capacity - 1);
}

static MapEntry *probe(const Map *map, uint64_t key) {
  size_t mask = map->capacity - 1, index = home_of(map, key);
  while (map->entries[index].key && map->entries[index].key != key) index = (index + 1) & mask;
  return &map->entries[index];
}

int map_get(const Map *map, uint64_t key) {
  const MapEntry *entry = map->capacity ? probe(map, key) : NULL;
  return entry && entry->key ? entry->value : -1;
}

static void grow(Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? 4 * old.capacity : 64;
  map->entries = memory_new(map->capacity, sizeof *map->entries);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) *probe(map, old.entries[i].key) = old.entries[i];
  free(old.entries);
}

int *map_slot(Map *map, uint64_t key) {
  if (4 * map->count >= 3 * map->capacity) grow(map);
  MapEntry *entry = probe(map, key);
  if (!entry->key) {
    *entry = (MapEntry){key, -1};
    map->count++;
  }
  return &entry->value;
}

// Later entries of the same run move back into the gap, or a probe would stop short of them.
void map_remove(Map *map, uint64_t key) {
  MapEntry *entry = map->capacity ? probe(map, key) : NULL;
  if (!entry || !entry->key) return;
  size_t mask = map->capacity - 1, gap = (size_t)(entry - map->entries);
  for (size_t i = (gap + 1) & mask; map->entries[i].key; i = (i + 1) & mask) {
    if (((i - home_of(map, map->entries[i].key)) & mask) < ((i - gap) & mask)) continue;
    map->entries[gap] = map->entries[i];
    gap = i;
  }
  map->entries[gap].key = 0;
  map->count--;
}

void map_free(Map *map) {
  free(map->entries);
  *map = (Map){0};
}
