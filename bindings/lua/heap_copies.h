// Copies of the arena under lua/heap.c. Each shares the pages that have not changed since the one before.
#pragma once

#include "lua/heap_pages.h"

typedef struct ArenaCopy ArenaCopy;

ArenaCopy *arena_copy(const Arena *arena);
void arena_restore(Arena *arena, ArenaCopy *copy);
void arena_free_copy(ArenaCopy *copy);
// Of all the copies, with what they share counted once.
size_t arena_copies_bytes(void);
// What one more would take if it shared nothing.
size_t arena_copy_cost(const Arena *arena);
