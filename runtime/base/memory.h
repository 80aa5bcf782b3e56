// Allocation that cannot fail: callers check users' sizes against a stated limit first. Release with free().
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zero-filled.
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t size) __attribute__((returns_nonnull));
// Reports that memory has run out, and ends the program.
void memory_run_out(void) __attribute__((noreturn));
// Shows `prepare` each block of several megabytes as it is handed out. It comes before any thread starts.
void memory_on_large_block(void (*prepare)(void *block));
