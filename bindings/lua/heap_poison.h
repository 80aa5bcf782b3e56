// Tells AddressSanitizer which bytes of the heap are not in use. In any other build this does nothing.
#pragma once

#include <stddef.h>

#if defined(__SANITIZE_ADDRESS__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#define IS_SANITIZED __has_feature(address_sanitizer)
#else
#define IS_SANITIZED 0
#endif

#if IS_SANITIZED
// Not every compiler installs their header.
void poison(const volatile void *start, size_t size) __asm__("__asan_poison_memory_region");
void unpoison(const volatile void *start, size_t size) __asm__("__asan_unpoison_memory_region");
#else
static inline void poison(const void *start, size_t size) { (void)start, (void)size; }
static inline void unpoison(const void *start, size_t size) { (void)start, (void)size; }
#endif
