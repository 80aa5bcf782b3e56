// A page has one thread and one program, and its files are in its own memory.
#include "base/memory.h"
#include "base/text.h"
#include "os/address_space.h"
#include "os/clock.h"
#include "os/descriptor.h"
#include "os/filesystem.h"
#include "os/fonts.h"
#include "os/port.h"
#include "os/program.h"
#include "os/writers.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>
#include <uv.h>

bool port_succeeded(long long result) {
  if (result < 0) errno = (int)-result;
  return result >= 0;
}

bool port_exchange_files(const char *first, const char *second) {
  (void)first, (void)second;
  errno = ENOTSUP;
  return false;
}

bool port_without_signals(bool (*start)(void *argument), void *argument) {
  (void)start, (void)argument;
  return false; // so a task runs at once, on the caller's thread
}

void port_read_time_zone(void) { tzset(); }

struct tm clock_local_date(double seconds) {
  struct tm parts = {0};
  localtime_r(&(time_t){(time_t)floor(seconds)}, &parts);
  return parts;
}

void clock_wait(double seconds) { usleep((useconds_t)(fmax(seconds, 0) * 1e6)); }

size_t descriptor_limit(void) { return (size_t)sysconf(_SC_OPEN_MAX); }

bool descriptor_await_input(int descriptor, double seconds) { return (void)descriptor, (void)seconds, true; }

bool descriptor_await_room(int descriptor, double seconds) { return (void)descriptor, (void)seconds, true; }

Writers writers_hold_off(int descriptor, const char *path) {
  return (void)descriptor, (void)path, WRITERS_NONE;
}

bool writers_found_in_processes(const char *path) { return (void)path, false; }

const char PROGRAM_ITSELF[] = "luster", PROGRAM_ZEROS[] = "";

// libuv leaves this to each system's own file.
int uv_exepath(char *buffer, size_t *size) { return (void)buffer, (void)size, UV_ENOSYS; }

// WebAssembly's memory never shrinks, so the one range is kept. Browsers give it pages as they are touched.
static struct {
  void *start;
  size_t size;
} range;

void *address_space_reserve(size_t *size) {
  enum { MOST = 512 << 20, PAGE = 1 << 16 };
  for (size_t wanted = MOST; !range.start && wanted > 0; wanted /= 2)
    range.start = aligned_alloc(PAGE, range.size = wanted);
  if (!range.start) memory_run_out();
  *size = range.size;
  return range.start;
}

void address_space_discard(void *start, size_t size) { (void)start, (void)size; }

void address_space_release(void *start, size_t size) { (void)start, (void)size; }

void address_space_trim(void) {}

// The export names each by its place in the order, and then its index.
void fonts_offer(uint32_t character, bool in_color, bool (*take)(void *context, FontFile font),
                 void *context) {
  (void)character, (void)in_color;
  FolderListing listing;
  folder_list(FONTS_OF_PAGE, &listing);
  bool is_taken = false;
  for (size_t i = 0; i < listing.count && !is_taken; i++) {
    char *path = string_format(FONTS_OF_PAGE "/%s", listing.items[i]);
    is_taken = take(context, (FontFile){path, (int)strtol(strrchr(path, '.') + 1, NULL, 10)});
    free(path);
  }
  folder_listing_free(&listing);
}
