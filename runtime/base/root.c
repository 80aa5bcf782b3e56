#include "base/root.h"

#include "base/memory.h"

#include <string.h>

static struct {
  RootEntry *entries[LIFETIME_COUNT];
  RewoundEntry *rewound;
  size_t rewound_count, plain_bytes, copies;
} root;

void root_add(RootEntry *entry, Lifetime lifetime) {
  entry->next = root.entries[lifetime];
  root.entries[lifetime] = entry;
}

void root_reset(Lifetime lifetime) {
  for (Lifetime ended = LIFETIME_RUN; ended <= lifetime; ended++) {
    for (const RootEntry *entry = root.entries[ended]; entry; entry = entry->next)
      if (entry->release) entry->release();
    for (const RootEntry *entry = root.entries[ended]; entry; entry = entry->next)
      memset(entry->state, 0, entry->size);
  }
}

void root_add_rewound(RewoundEntry *entry) {
  entry->next = root.rewound;
  root.rewound = entry;
  root.rewound_count++;
  root.plain_bytes += sizeof(void *) + entry->size;
}

struct RootCopy {
  size_t count;
  void *states[]; // in the order of the entries
};

RootCopy *root_copy(void) {
  RootCopy *copy = memory_new(1, sizeof *copy + root.rewound_count * sizeof(void *));
  for (const RewoundEntry *entry = root.rewound; entry; entry = entry->next)
    copy->states[copy->count++] =
        entry->rewinder ? entry->rewinder->copy() : memory_copy(entry->state, entry->size);
  root.copies++;
  return copy;
}

void root_restore(const RootCopy *copy, bool keeps_shown) {
  void *const *state = copy->states;
  for (const RewoundEntry *entry = root.rewound; entry; entry = entry->next, state++)
    if (!entry->rewinder)
      memcpy(entry->state, *state, entry->size);
    else if (!keeps_shown || !entry->rewinder->is_shown)
      entry->rewinder->restore(*state);
}

void root_free_copy(RootCopy *copy) {
  void **state = copy->states;
  for (const RewoundEntry *entry = root.rewound; entry; entry = entry->next, state++)
    if (entry->rewinder && entry->rewinder->free)
      entry->rewinder->free(*state);
    else
      free(*state);
  free(copy);
  root.copies--;
}

size_t root_copies_bytes(void) {
  size_t bytes = root.copies * root.plain_bytes;
  for (const RewoundEntry *entry = root.rewound; entry; entry = entry->next)
    if (entry->rewinder && entry->rewinder->bytes) bytes += entry->rewinder->bytes();
  return bytes;
}

size_t root_copy_cost(void) {
  size_t bytes = root.plain_bytes;
  for (const RewoundEntry *entry = root.rewound; entry; entry = entry->next)
    if (entry->rewinder && entry->rewinder->cost) bytes += entry->rewinder->cost();
  return bytes;
}
