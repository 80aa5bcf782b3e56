#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { LARGE_BYTES = 4 << 20 };

static void (*on_large_block)(void *block);

void memory_on_large_block(void (*prepare)(void *block)) { on_large_block = prepare; }

void memory_run_out(void) {
  fputs("luster: error: out of memory\n", stderr);
  _Exit(1);
}

static void *accept_block(void *block, size_t bytes) {
  if (!block) memory_run_out();
  if (bytes >= LARGE_BYTES && on_large_block) on_large_block(block);
  return block;
}

void *memory_new(size_t count, size_t size) {
  return accept_block(calloc(count ? count : 1, size ? size : 1), count * size);
}

void *memory_resize(void *block, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) memory_run_out();
  return accept_block(realloc(block, bytes ? bytes : 1), bytes);
}

void *memory_copy(const void *block, size_t size) {
  void *copy = memory_resize(NULL, size, 1);
  if (size) memcpy(copy, block, size);
  return copy;
}
