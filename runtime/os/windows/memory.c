// What libuv lacks for memory.
#include "base/memory.h"
#include "os/address_space.h"
#include "os/windows/win32.h"

#include <stdint.h>

enum { SYSTEM_PAGE_BYTES = 4096 };
static const uintptr_t USUAL_ADDRESS = 0x200000000000ULL;

void *address_space_reserve(size_t *size) {
  for (; *size > 0; *size /= 2) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    void *start = VirtualAlloc((void *)USUAL_ADDRESS, *size, MEM_RESERVE, PAGE_READWRITE);
    if (!start) start = VirtualAlloc(NULL, *size, MEM_RESERVE, PAGE_READWRITE);
    if (start) return start;
  }
  memory_run_out();
}

void address_space_commit(void *start, size_t size) {
  if (size > 0 && !VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE)) memory_run_out();
}

// What is committed anew takes no memory until it is written.
void address_space_discard(void *start, size_t size) {
  size_t lead = -(uintptr_t)start % SYSTEM_PAGE_BYTES;
  if (size < lead + SYSTEM_PAGE_BYTES) return;
  size_t whole = (size - lead) / SYSTEM_PAGE_BYTES * SYSTEM_PAGE_BYTES;
  VirtualFree((char *)start + lead, whole, MEM_DECOMMIT);
  address_space_commit((char *)start + lead, whole);
}

void address_space_release(void *start, size_t size) {
  (void)size;
  VirtualFree(start, 0, MEM_RELEASE);
}

// The system's heap does this by itself.
void address_space_trim(void) {}
