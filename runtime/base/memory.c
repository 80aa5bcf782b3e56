#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE_BYTES = 4 << 20 };

static void *or_exit(void *block) {
  if (block) return block;
  fputs("luster: error: out of memory\n", stderr);
  _Exit(1);
}

// Touching a large block costs more in page faults than in copying, unless it gets huge pages. The advice
// takes in both ragged ends, since a mapping that is split in two can no longer grow in place.
static void *with_huge_pages(void *block, size_t size) {
  if (size < LARGE_BYTES) return block;
  size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
  madvise((char *)block - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
  return block;
}

void *memory_new(size_t count, size_t size) {
  return with_huge_pages(or_exit(calloc(count ? count : 1, size ? size : 1)), count * size);
}

void *memory_resize(void *block, size_t count, size_t size) {
  return with_huge_pages(or_exit(reallocarray(block, count ? count : 1, size ? size : 1)), count * size);
}

void *memory_copy(const void *block, size_t size) {
  void *copy = memory_resize(NULL, size, 1);
  if (size) memcpy(copy, block, size);
  return copy;
}

void memory_keep_freed(void) {
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}
