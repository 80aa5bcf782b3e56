// The root from which every module's state hangs, so that nobody keeps a list of what to reset.
//
// A module keeps its state in one static struct whose first value is all zeros, and names it with ROOT_STATE.
#pragma once

#include <stddef.h>

// Each lasts through any number of the one before it.
typedef enum {
  LIFETIME_RUN,     // until a restart: all that a sketch can change
  LIFETIME_FILES,   // until other files are opened: tuning, and what the inspector shows
  LIFETIME_CONTEXT, // until OpenGL is closed: caches and built-in objects, which no sketch can tell apart
  LIFETIME_COUNT,
} Lifetime;

typedef struct RootEntry {
  void *state;
  size_t size;
  void (*release)(void); // lets go of what the state holds; may be NULL
  struct RootEntry *next;
} RootEntry;

void root_add(RootEntry *entry, Lifetime lifetime);
// Releases and zeroes every state with this lifetime or a shorter one, the shortest first. Within one
// lifetime the order is not fixed, and nothing is zeroed until all are released.
void root_reset(Lifetime lifetime);

// Goes at file scope, after `release`. It takes effect before main.
#define ROOT_STATE(variable, lifetime, release)                                                              \
  __attribute__((constructor)) static void add_##variable##_to_root(void) {                                  \
    static RootEntry root_entry = {&(variable), sizeof(variable), (release), NULL};                          \
    root_add(&root_entry, (lifetime));                                                                       \
  }
