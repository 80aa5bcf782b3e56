// The value that a failing function fills for its caller. The runtime never raises.
#pragma once

#include <stdbool.h>

// MinGW's GCC must be told that the formats are not Microsoft's.
#ifndef PRINTF_STYLE
#define PRINTF_STYLE printf
#endif
#define PRINTF_LIKE(format_index) __attribute__((format(PRINTF_STYLE, format_index, (format_index) + 1)))

typedef struct {
  char file[1024]; // empty when the fault belongs to whoever made the call
  int line;        // 0 when it concerns the whole file
  char message[2048];
} Error;

// Both return false, so that a caller can `return error_set(...)`. Arguments may point into `error`.
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);
bool error_at(Error *error, const char *file, int line, const char *format, ...) PRINTF_LIKE(4);
