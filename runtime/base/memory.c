#include "base/memory.h"

#include <stdio.h>
#include <string.h>

void memory_run_out(void) {
  fputs("luster: error: out of memory\n", stderr);
  _Exit(1);
}

static void *or_exit(void *block) {
  if (!block) memory_run_out();
  return block;
}

void *memory_new(size_t count, size_t size) { return or_exit(calloc(count ? count : 1, size ? size : 1)); }

void *memory_resize(void *block, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) memory_run_out();
  return or_exit(realloc(block, bytes ? bytes : 1));
}

void *memory_copy(const void *block, size_t size) {
  void *copy = memory_resize(NULL, size, 1);
  if (size) memcpy(copy, block, size);
  return copy;
}
