// The root from which every module's state hangs, so that nobody keeps a list of what to reset.
//
// A module keeps its state in one static struct whose first value is all zeros, and names it with ROOT_STATE.
// If a sketch can change it, the module also names it with ROOT_REWOUND or ROOT_REWOUND_BY.
#pragma once

#include <stdbool.h>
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
#define ROOT_STATE(variable, lifetime, release) ROOT_ADD(variable, variable, lifetime, release)
// For a part of a state that has a shorter lifetime than the rest.
#define ROOT_STATE_MEMBER(variable, member, lifetime, release)                                               \
  ROOT_ADD(variable##_##member, (variable).member, lifetime, release)

#define ROOT_ADD(name, place, lifetime, release)                                                             \
  __attribute__((constructor)) static void add_##name##_to_root(void) {                                      \
    static RootEntry root_entry = {&(place), sizeof(place), (release), NULL};                                \
    root_add(&root_entry, (lifetime));                                                                       \
  }

// How a state that is more than its bytes goes into a checkpoint and comes back.
//
// A checkpoint keeps every object that was alive when it was taken, so a copy holds bare pointers to objects
// and takes no references. `restore` retains those that the state holds afterwards, and drops those it held.
typedef struct {
  void *(*copy)(void);
  // The objects have their contents back by then. Among states the order is not fixed.
  void (*restore)(const void *copy);
  // It may come after the state has been released. NULL stands for free().
  void (*free)(void *copy);
  size_t (*bytes)(void); // of all the copies, with what they share counted once; may be NULL
  size_t (*cost)(void);  // about what one more copy would add; may be NULL
  bool is_shown;         // the user sees it, as the picture is seen, so what a redraw does to it stays
} Rewinder;

typedef struct RewoundEntry {
  void *state;
  size_t size;
  const Rewinder *rewinder; // NULL for plain bytes
  struct RewoundEntry *next;
} RewoundEntry;

void root_add_rewound(RewoundEntry *entry);

// A copy of every rewound state. Only session/checkpoint.c makes them.
typedef struct RootCopy RootCopy;
RootCopy *root_copy(void);
void root_restore(const RootCopy *copy, bool keeps_shown);
void root_free_copy(RootCopy *copy);
size_t root_copies_bytes(void);
size_t root_copy_cost(void);

#define ROOT_ADD_REWOUND(name, ...)                                                                          \
  __attribute__((constructor)) static void rewind_##name(void) {                                             \
    static RewoundEntry root_entry = {__VA_ARGS__};                                                          \
    root_add_rewound(&root_entry);                                                                           \
  }
// These go at file scope too. The first two copy bytes, so the state must own no memory and no object.
#define ROOT_REWOUND(variable) ROOT_ADD_REWOUND(variable, .state = &(variable), .size = sizeof(variable))
#define ROOT_REWOUND_MEMBER(variable, member)                                                                \
  ROOT_ADD_REWOUND(variable##_##member, .state = &(variable).member, .size = sizeof(variable).member)
#define ROOT_REWOUND_BY(table) ROOT_ADD_REWOUND(table, .rewinder = &(table))
