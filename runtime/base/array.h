// Growable arrays. All zeros is an empty one; its holder frees it. Growth moves the items.
#pragma once

#include "base/memory.h"

#include <string.h>

#define ARRAY(Item)                                                                                          \
  struct {                                                                                                   \
    __typeof__(Item) *items;                                                                                 \
    size_t count, capacity;                                                                                  \
  }

static inline void *array_reserved(void *items, size_t *capacity, size_t wanted, size_t item_size) {
  if (items && wanted <= *capacity) return items;
  *capacity = wanted > *capacity * 2 + 8 ? wanted : *capacity * 2 + 8;
  return memory_resize(items, *capacity, item_size);
}

#define ARRAY_ITEM_SIZE(array) sizeof(__typeof__(*(array).items))

// Makes room for `extra` more items.
#define ARRAY_RESERVE(array, extra)                                                                          \
  ((array).items =                                                                                           \
       array_reserved((array).items, &(array).capacity, (array).count + (extra), ARRAY_ITEM_SIZE(array)))

#define ARRAY_PUSH(array, ...)                                                                               \
  do {                                                                                                       \
    __typeof__(*(array).items) pushed_item = (__VA_ARGS__);                                                  \
    ARRAY_RESERVE(array, 1);                                                                                 \
    (array).items[(array).count++] = pushed_item;                                                            \
  } while (0)

#define ARRAY_LAST(array) ((array).items[(array).count - 1])

// Keeps the order of the rest.
#define ARRAY_REMOVE(array, index)                                                                           \
  ((array).count--, memmove((array).items + (index), (array).items + (index) + 1,                            \
                            ((array).count - (index)) * ARRAY_ITEM_SIZE(array)))

#define ARRAY_FREE(array) (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

// `item` points at each element in turn. The array must not grow meanwhile.
#define ARRAY_EACH(item, array)                                                                              \
  for (__typeof__ (&*(array).items)(item) = (array).items; (item) && (item) < (array).items + (array).count; \
       (item)++)
