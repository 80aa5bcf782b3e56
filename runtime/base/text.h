// Strings. Every `char *` returned here is the caller's to free.
#pragma once

#include "base/error.h"

#include <stddef.h>

// A growing string. All zeros is an empty one; `chars` is terminated after any append, and its holder frees
// it.
typedef struct {
  char *chars;
  size_t length, capacity;
} Text;

void text_append(Text *text, const char *chars, size_t length);
void text_add(Text *text, const char *string);
void text_addf(Text *text, const char *format, ...) PRINTF_LIKE(2);

char *string_copy(const char *string);
char *string_slice(const char *chars, size_t length);
char *string_format(const char *format, ...) PRINTF_LIKE(1);
bool string_starts_with(const char *string, const char *prefix);
// Points past a UTF-8 byte-order mark, if there is one.
const char *string_skip_bom(const char *string);
// How many lines end in the first `length` bytes, be it with LF, CRLF or CR.
int string_count_line_ends(const char *string, size_t length);
// Where a line starts, counting from 1; the string's end if it has too few.
const char *string_find_line(const char *string, int line);
// The last such character among `length` bytes, or NULL.
const char *string_find_last(const char *chars, size_t length, char character);
// As strcmp, but numbers go by their values, so that "a9" comes before "a10".
int string_compare_numbered(const char *a, const char *b);
// A letter, a digit or an underscore, as in the names of Lua and GLSL.
bool character_is_in_word(char character);
const char *string_skip_word(const char *string);
