// All of Lua's memory. It lies in one arena that never moves, so a copy of the bytes can be put back later,
// with every table, closure and coroutine as it was.
#pragma once

#include <stddef.h>
#include <stdint.h>

// `most` is as much as will ever be in use at once.
void heap_open(size_t most);
void heap_close(void);

// These three return NULL when the arena is full.
void *heap_new(size_t size);
void *heap_resize(void *block, size_t old_size, size_t size);
// An object is a block that has a serial, and may have an annex. It is never resized.
void *heap_new_object(size_t size);
void heap_free(void *block);

// What C keeps about an object. It lies in the heap, so it is rewound with the object and freed with it.
typedef struct Annex {
  uint64_t serial;
  void (*release)(struct Annex *annex); // comes before it is freed; may be NULL
} Annex;

// The word before an object is its serial, which is odd, or the address of its annex.
typedef union {
  uint64_t serial;
  Annex *annex;
} ObjectHeader;

// NULL if it has none.
static inline Annex *heap_annex(const void *object) {
  const ObjectHeader *header = (const ObjectHeader *)object - 1;
  return header->serial & 1 ? NULL : header->annex;
}

// A later object has a greater one.
static inline uint64_t heap_serial(const void *object) {
  const Annex *annex = heap_annex(object);
  return annex ? annex->serial : ((const ObjectHeader *)object)[-1].serial;
}

void heap_set_serial(void *object, uint64_t serial);
// Gives the object an annex of `size` bytes, in place of any that it has. The caller fills all but the Annex
// at its start.
void *heap_attach(void *object, size_t size) __attribute__((returns_nonnull));

typedef struct HeapCopy HeapCopy;

// No script may be running when either is called.
HeapCopy *heap_copy(void);
void heap_restore(const HeapCopy *copy);
void heap_free_copy(HeapCopy *copy);
// Of all the copies, with the pages that they share counted once.
size_t heap_copies_bytes(void);
// The most that one more can add.
size_t heap_copy_cost(void);
