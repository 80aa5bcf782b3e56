// Ranges of addresses that take memory only where they are written.
#pragma once

#include <stddef.h>

// Reserves `*size` bytes, or as many of them as the system allows, and sets `*size` to that. While no other
// range is held, it starts at the same address on every run, if the machine's addresses reach that far.
void *address_space_reserve(size_t *size) __attribute__((returns_nonnull));
// Comes before a part of a range is first used. Most systems need no such notice.
#ifdef _WIN32
void address_space_commit(void *start, size_t size);
#else
static inline void address_space_commit(void *start, size_t size) { (void)start, (void)size; }
#endif
// Gives back the memory behind a part of a range, whose contents are lost.
void address_space_discard(void *start, size_t size);
void address_space_release(void *start, size_t size);
// Gives back the memory behind the gaps between malloc's blocks. It takes up to a few milliseconds.
void address_space_trim(void);
