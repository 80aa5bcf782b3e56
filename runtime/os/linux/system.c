// What libuv lacks for programs, time, waiting and the terminal.
#include "base/memory.h"
#include "os/clock.h"
#include "os/descriptor.h"
#include "os/port.h"
#include "os/program.h"
#include "os/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// libuv aborts if one of its own descriptors gets the number of a standard stream that was closed. The
// stand-in reads as empty and refuses writes.
__attribute__((constructor)) static void fill_closed_standard_streams(void) {
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

bool port_succeeded(long long result) {
  if (result < 0) errno = (int)-result;
  return result >= 0;
}

const char PROGRAM_ITSELF[] = "/proc/self/exe", PROGRAM_ZEROS[] = "/dev/zero";

const char *program_name(void) { return program_invocation_name; }

void program_become_helper(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

// Touching a large block costs more in page faults than in copying, unless it gets huge pages. The advice
// takes in both ragged ends, since a mapping that is split in two can no longer grow in place.
static void ask_for_huge_pages(void *block) {
  size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
  madvise((char *)block - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
}

// A software driver allocates and frees megabytes for each large draw, which malloc would otherwise give back
// and fault in again in every frame.
void program_tune_memory(void) {
  memory_on_large_block(ask_for_huge_pages);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

// It is measured from outside, because AddressSanitizer cannot run under a limit on address space.
size_t port_resident_bytes(int process_id) {
  char path[64], line[256] = "";
  snprintf(path, sizeof path, "/proc/%d/statm", process_id);
  int descriptor = descriptor_open(path, OPEN_TO_READ);
  if (descriptor < 0) return 0;
  descriptor_read(descriptor, line, sizeof line - 1);
  descriptor_close(descriptor);
  return strtoull(line + strcspn(line, " "), NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

// libuv sleeps only for whole milliseconds, and on through a signal.
void clock_wait(double seconds) {
  if (seconds <= 0) return;
  time_t whole = (time_t)seconds;
  nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

void port_read_time_zone(void) { tzset(); }

struct tm clock_local_date(double seconds) {
  struct tm parts = {0};
  localtime_r(&(time_t){(time_t)floor(seconds)}, &parts);
  return parts;
}

// libuv's poll refuses ordinary files, and makes a descriptor non-blocking for everyone who shares it.
static bool await(int descriptor, short event, double seconds) {
  return poll(&(struct pollfd){descriptor, event, 0}, 1, (int)ceil(fmax(seconds, 0) * 1000)) > 0;
}

bool descriptor_await_input(int descriptor, double seconds) { return await(descriptor, POLLIN, seconds); }

bool descriptor_await_room(int descriptor, double seconds) { return await(descriptor, POLLOUT, seconds); }

// libuv would reopen the terminal in the place of standard error to ask this.
int terminal_columns(void) {
  struct winsize size = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col;
}

static int private_copy(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); }

FILE *terminal_take_output(void) {
  FILE *output = fdopen(private_copy(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return output;
}

void terminal_drop_input(void) {
  if (!freopen("/dev/null", "r", stdin)) close(STDIN_FILENO);
}

void terminal_drop_errors(void) {
  if (!freopen("/dev/null", "w", stderr)) close(STDERR_FILENO);
}

int terminal_take_input(void) {
  int input = private_copy(STDIN_FILENO);
  terminal_drop_input();
  return input < 0 ? STDIN_FILENO : input;
}
