// What the files of the port share. The manifest makes UTF-8 the code page, so the arguments, the environment
// and the calls that end in A all speak it.
#pragma once

#include <io.h>
#include <stdbool.h>
#include <windows.h>

// Sets errno from the last call of the system's, and returns false.
bool win32_fail(void);
// For the caller to free.
char *win32_narrow(const wchar_t *text);
// A timer that can be waited for, and is good to a millisecond. An interval of 0 makes it fire once.
HANDLE win32_new_timer(void);
void win32_set_timer(HANDLE timer, double delay, double interval);

// NOLINTNEXTLINE(performance-no-int-to-ptr)
static inline HANDLE win32_handle(int descriptor) { return (HANDLE)_get_osfhandle(descriptor); }
// With none, a child that shares the console would be given a window for one.
static inline bool win32_has_console(void) { return GetConsoleCP() != 0; }
