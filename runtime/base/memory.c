#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static void *or_exit(void *block) {
  if (block) return block;
  fputs("luster: error: out of memory\n", stderr);
  _Exit(1);
}

void *memory_new(size_t count, size_t size) { return or_exit(calloc(count ? count : 1, size ? size : 1)); }

void *memory_resize(void *block, size_t count, size_t size) {
  return or_exit(reallocarray(block, count ? count : 1, size ? size : 1));
}

void *memory_copy(const void *block, size_t size) {
  void *copy = memory_resize(NULL, size, 1);
  if (size) memcpy(copy, block, size);
  return copy;
}
