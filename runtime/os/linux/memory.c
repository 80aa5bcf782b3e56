// What libuv lacks for memory.
#include "base/memory.h"
#include "os/address_space.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

// It is far from all that Linux and AddressSanitizer place.
static const uintptr_t USUAL_ADDRESS = (uintptr_t)0x200000000000ULL;

void *address_space_reserve(size_t *size) {
  struct rlimit limit; // under `ulimit -v`, the graphics driver needs its share
  if (getrlimit(RLIMIT_AS, &limit) == 0 && *size > limit.rlim_cur / 4) *size = limit.rlim_cur / 4;
  for (; *size > 0; *size /= 2) { // the processor may have fewer addresses
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    void *start = mmap((void *)USUAL_ADDRESS, *size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) continue;
    madvise(start, *size, MADV_HUGEPAGE);
    return start;
  }
  memory_run_out();
}

void address_space_discard(void *start, size_t size) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE), lead = -(uintptr_t)start % page;
  if (size > lead) madvise((char *)start + lead, (size - lead) / page * page, MADV_DONTNEED);
}

void address_space_release(void *start, size_t size) { munmap(start, size); }

void address_space_trim(void) { malloc_trim(0); }
