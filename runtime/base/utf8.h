// Reading and writing UTF-8.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Returns the code point at `*cursor` and steps over it. An invalid byte reads as U+FFFD.
int32_t utf8_next(const char **cursor, const char *end);
// Writes the character and a zero, and returns `bytes`.
enum { UTF8_MAX_BYTES = 4 };
const char *utf8_encode(uint32_t point, char bytes[UTF8_MAX_BYTES + 1]);
// The first byte that is not part of a valid character, or NULL.
const char *utf8_find_invalid(const char *chars, size_t length);

// Whether the text starts with a character that is meant to show as a colour emoji.
bool utf8_starts_emoji(const char *chars, const char *end);

// What a character outside ASCII may be mistaken for.
typedef enum { LIKE_ITSELF, LIKE_NOTHING, LIKE_SPACE, LIKE_QUOTE, LIKE_DASH } Likeness;

Likeness utf8_likeness(int32_t point);
// A copy in which every invalid byte has become U+FFFD. The caller frees it.
char *utf8_repair(const char *string);
