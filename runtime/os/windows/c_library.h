// What Luster takes from the C library, and msvcrt.dll lacks or does poorly. The build puts this at the top
// of each of Luster's C files.
#pragma once

#include <stdio.h>
#include <string.h>

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *strcasestr(const char *text, const char *wanted);
char *strsep(char **rest, const char *separators);

// It has no words for some causes, and "Resource device" for a file that is in use.
#define strerror windows_describe_error
const char *windows_describe_error(int cause);

// It cannot buffer by lines, so standard output and error have no buffers.
#undef _IOLBF
#define _IOLBF _IONBF // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

// MinGW's own would then write a byte at a time.
#define fprintf(...) windows_print(__VA_ARGS__)
#define printf(...) windows_print(stdout, __VA_ARGS__)
int windows_print(FILE *file, const char *format, ...) __attribute__((format(__MINGW_PRINTF_FORMAT, 2, 3)));
