// Reading UTF-8.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Returns the code point at `*cursor` and steps over it. An invalid byte reads as U+FFFD.
int32_t utf8_next(const char **cursor, const char *end);
// A copy in which every invalid byte has become U+FFFD. The caller frees it.
char *utf8_repair(const char *string);
