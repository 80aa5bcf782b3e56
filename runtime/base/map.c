#include "base/map.h"

#include "base/memory.h"

typedef struct MapEntry {
  uint64_t key;
  int value;
} MapEntry;

static MapEntry *probe(const Map *map, uint64_t key) {
  size_t mask = map->capacity - 1, index = (size_t)((key ^ key >> 32) * 0x9E3779B97F4A7C15 >> 32) & mask;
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

void map_free(Map *map) {
  free(map->entries);
  *map = (Map){0};
}
