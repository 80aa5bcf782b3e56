#include "base/root.h"

#include <string.h>

static RootEntry *entries[LIFETIME_COUNT];

void root_add(RootEntry *entry, Lifetime lifetime) {
  entry->next = entries[lifetime];
  entries[lifetime] = entry;
}

void root_reset(Lifetime lifetime) {
  for (Lifetime ended = LIFETIME_RUN; ended <= lifetime; ended++) {
    for (const RootEntry *entry = entries[ended]; entry; entry = entry->next)
      if (entry->release) entry->release();
    for (const RootEntry *entry = entries[ended]; entry; entry = entry->next)
      memset(entry->state, 0, entry->size);
  }
}
