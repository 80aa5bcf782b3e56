// What libuv lacks for errors, programs and time.
#include "base/memory.h"
#include "os/clock.h"
#include "os/port.h"
#include "os/program.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <math.h>
#include <mmsystem.h>
#include <psapi.h>
#include <time.h>
#include <uv.h>

// On Windows libuv's numbers are its own, and it calls a refusal EPERM.
static int errno_of(long long result) {
  // clang-format off
  static const struct {
    int theirs, ours;
  } CAUSES[] = {
      {UV_E2BIG, E2BIG},     {UV_EACCES, EACCES},   {UV_EAGAIN, EAGAIN},   {UV_EBADF, EBADF},
      {UV_EBUSY, EBUSY},     {UV_ECHARSET, EILSEQ}, {UV_EEXIST, EEXIST},   {UV_EINVAL, EINVAL},
      {UV_EISDIR, EISDIR},   {UV_ELOOP, ELOOP},     {UV_EMFILE, EMFILE},   {UV_ENOENT, ENOENT},
      {UV_ENOMEM, ENOMEM},   {UV_ENOSPC, ENOSPC},   {UV_ENOTDIR, ENOTDIR}, {UV_ENOTSUP, ENOTSUP},
      {UV_EOF, EPIPE},       {UV_EPERM, EACCES},    {UV_EPIPE, EPIPE},     {UV_EROFS, EROFS},
      {UV_EXDEV, EXDEV},     {UV_ENAMETOOLONG, ENAMETOOLONG},              {UV_ENOTEMPTY, ENOTEMPTY},
      {UV_ETIMEDOUT, ETIMEDOUT}};
  // clang-format on
  for (size_t i = 0; i < COUNT_OF(CAUSES); i++)
    if (CAUSES[i].theirs == result) return CAUSES[i].ours;
  return EIO;
}

bool port_succeeded(long long result) {
  if (result < 0) errno = errno_of(result);
  return result >= 0;
}

bool win32_fail(void) {
  errno = errno_of(uv_translate_sys_error((int)GetLastError()));
  return false;
}

char *win32_narrow(const wchar_t *text) {
  int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
  char *narrow = memory_new((size_t)size, 1);
  WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
  return narrow;
}

const char PROGRAM_ITSELF[] = "", PROGRAM_ZEROS[] = "";

const char *program_name(void) { return __argv[0]; }

// Its parent sees to it that it ends too: by a job, or by closing the pipes that luster-devices waits on.
void program_become_helper(void) { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); }

void program_tune_memory(void) {}

size_t port_resident_bytes(int process_id) {
  PROCESS_MEMORY_COUNTERS counters = {0};
  HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)process_id);
  if (!process) return 0;
  GetProcessMemoryInfo(process, &counters, sizeof counters);
  CloseHandle(process);
  return counters.WorkingSetSize;
}

// Otherwise every wait lasts a multiple of 16 milliseconds.
__attribute__((constructor)) static void sharpen_waits(void) { timeBeginPeriod(1); }

HANDLE win32_new_timer(void) {
  enum { HIGH_RESOLUTION = 2 }; // MinGW 10 has no name for it
  HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
  if (!timer) timer = CreateWaitableTimerW(NULL, FALSE, NULL);
  if (!timer) memory_run_out();
  return timer;
}

// The time is in tenths of a microsecond, and a negative one counts from now.
void win32_set_timer(HANDLE timer, double delay, double interval) {
  LARGE_INTEGER due = {.QuadPart = -1 - llround(fmin(delay, INT32_MAX) * 1e7)};
  SetWaitableTimer(timer, &due, lround(ceil(interval * 1000)), NULL, NULL, FALSE);
}

void clock_wait(double seconds) {
  if (seconds <= 0) return;
  HANDLE timer = win32_new_timer();
  win32_set_timer(timer, seconds, 0);
  WaitForSingleObject(timer, INFINITE);
  CloseHandle(timer);
}

// The C library has a copy of the environment, which libuv does not change.
void port_read_time_zone(void) {
  char zone[64];
  if (uv_os_getenv("TZ", zone, &(size_t){sizeof zone}) == 0) _putenv_s("TZ", zone);
  _tzset();
}

struct tm clock_local_date(double seconds) {
  const struct tm *parts = localtime(&(time_t){(time_t)floor(seconds)}); // each thread has its own
  return parts ? *parts : (struct tm){0};
}
