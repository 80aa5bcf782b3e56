// What libuv lacks for pipes, the standard streams and the console.
#include "base/memory.h"
#include "os/descriptor.h"
#include "os/port.h"
#include "os/terminal.h"
#include "os/windows/win32.h"

#include <fcntl.h>
#include <uv.h>

enum { PIPE_BYTES = 1 << 20, RELAYED_BYTES = 1 << 14, CONTROL_Z = 26 };

static UINT former_code_page;

static void restore_console(void) { SetConsoleOutputCP(former_code_page); }

// Children that are to have a stream are given copies of it.
static void put_in_place(int descriptor, int place) {
  _dup2(descriptor, place);
  SetHandleInformation(win32_handle(place), HANDLE_FLAG_INHERIT, 0);
}

static void lead_nowhere(int place) {
  int nowhere = _open("NUL", _O_RDWR | _O_BINARY | _O_NOINHERIT);
  if (nowhere == place) return;
  put_in_place(nowhere, place);
  _close(nowhere);
}

__attribute__((constructor)) static void prepare_standard_streams(void) {
  uv_disable_stdio_inheritance();
  for (int descriptor = DESCRIPTOR_INPUT; descriptor <= DESCRIPTOR_ERROR; descriptor++) {
    if (_get_osfhandle(descriptor) < 0) lead_nowhere(descriptor);
    _setmode(descriptor, _O_BINARY);
    DWORD mode;
    if (descriptor != DESCRIPTOR_INPUT && GetConsoleMode(win32_handle(descriptor), &mode))
      SetConsoleMode(win32_handle(descriptor), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  setvbuf(stdout, NULL, _IONBF, 0);
  setvbuf(stderr, NULL, _IONBF, 0);
  former_code_page = GetConsoleOutputCP();
  if (former_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
}

static int descriptor_for(HANDLE handle) {
  int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
  if (descriptor < 0) CloseHandle(handle);
  return descriptor;
}

static int private_copy(int descriptor) {
  HANDLE self = GetCurrentProcess(), copy;
  bool copied = DuplicateHandle(self, win32_handle(descriptor), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  return copied ? descriptor_for(copy) : -1;
}

bool port_open_pipe(int ends[2], bool we_read) {
  HANDLE handles[2];
  if (!CreatePipe(&handles[0], &handles[1], NULL, PIPE_BYTES)) return win32_fail();
  SetNamedPipeHandleState(handles[!we_read], &(DWORD){PIPE_NOWAIT}, NULL, NULL);
  for (int i = 0; i < 2; i++) ends[i] = descriptor_for(handles[i]);
  if (ends[0] >= 0 && ends[1] >= 0) return true;
  for (int i = 0; i < 2; i++)
    if (ends[i] >= 0) descriptor_close(ends[i]);
  return false;
}

typedef struct {
  int from;
  HANDLE to;
} Relay;

// A console gives other scripts only as UTF-16. Ctrl-Z at the start of a line ends its input.
static DWORD read_waiting(HANDLE from, char bytes[RELAYED_BYTES]) {
  DWORD count = 0;
  if (!GetConsoleMode(from, &(DWORD){0}))
    return ReadFile(from, bytes, RELAYED_BYTES, &count, NULL) ? count : 0;
  wchar_t line[RELAYED_BYTES / 4];
  if (!ReadConsoleW(from, line, COUNT_OF(line), &count, NULL) || !count || line[0] == CONTROL_Z) return 0;
  if (count >= 2 && line[count - 2] == '\r') line[--count - 1] = '\n';
  return (DWORD)WideCharToMultiByte(CP_UTF8, 0, line, (int)count, bytes, RELAYED_BYTES, NULL, NULL);
}

static DWORD WINAPI run_relay(void *argument) {
  Relay *relay = argument;
  char bytes[RELAYED_BYTES];
  for (DWORD count; (count = read_waiting(win32_handle(relay->from), bytes)) > 0;)
    if (!WriteFile(relay->to, bytes, count, &count, NULL)) break;
  CloseHandle(relay->to);
  _close(relay->from);
  free(relay);
  return 0;
}

// A console cannot be asked whether a line is ready, so a thread reads it into a pipe that takes its place.
static bool start_relay(int descriptor) {
  HANDLE reader;
  Relay relay;
  if (!CreatePipe(&reader, &relay.to, NULL, PIPE_BYTES)) return false;
  relay.from = private_copy(descriptor);
  int pipe = descriptor_for(reader);
  put_in_place(pipe, descriptor);
  _close(pipe);
  return CloseHandle(CreateThread(NULL, 0, run_relay, memory_copy(&relay, sizeof relay), 0, NULL));
}

// At the end of the input, and on a failure, a read returns at once too.
static bool has_input(int descriptor) {
  HANDLE handle = win32_handle(descriptor);
  DWORD waiting = 0;
  if (PeekNamedPipe(handle, NULL, 0, NULL, &waiting, NULL)) return waiting > 0;
  if (GetLastError() == ERROR_BROKEN_PIPE || GetFileType(handle) == FILE_TYPE_DISK) return true;
  return !start_relay(descriptor);
}

// A plain pipe cannot be waited for, so these two look again after a millisecond.
bool descriptor_await_input(int descriptor, double seconds) {
  for (uint64_t start = uv_hrtime(); !has_input(descriptor); Sleep(1))
    if ((double)(uv_hrtime() - start) * 1e-9 >= seconds) return false;
  return true;
}

bool descriptor_await_room(int descriptor, double seconds) {
  (void)descriptor;
  if (seconds > 0) Sleep(1);
  return true;
}

int terminal_columns(void) {
  CONSOLE_SCREEN_BUFFER_INFO console;
  if (!GetConsoleScreenBufferInfo(win32_handle(DESCRIPTOR_ERROR), &console)) return 0;
  return console.srWindow.Right - console.srWindow.Left + 1;
}

FILE *terminal_take_output(void) {
  FILE *output = _fdopen(private_copy(DESCRIPTOR_OUTPUT), "wb");
  put_in_place(DESCRIPTOR_ERROR, DESCRIPTOR_OUTPUT);
  return output;
}

void terminal_drop_input(void) { lead_nowhere(DESCRIPTOR_INPUT); }

void terminal_drop_errors(void) { lead_nowhere(DESCRIPTOR_ERROR); }

int terminal_take_input(void) {
  int input = private_copy(DESCRIPTOR_INPUT);
  terminal_drop_input();
  return input < 0 ? DESCRIPTOR_INPUT : input;
}
