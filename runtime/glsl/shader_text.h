// Shader text as it arrives from web pages, word processors and editors set to other encodings.
#pragma once

#include "os/file.h"

#define SHADER_TEXT_COMMA_ADVICE "a decimal comma must be a point, as in 0.5"

// The bytes of a Unicode space or invisible character here, or 0. ASCII's own do not count.
size_t shader_text_odd_space(const char *at);
// Steps over those, spaces and tabs.
const char *shader_text_skip_blanks(const char *at);
// A copy in which each of those is a plain space. The caller frees it.
char *shader_text_plain(const char *text, size_t length);

// Says why the character cannot stand in code or in a number, and what to type. The caller frees it.
char *shader_text_describe(const char *character);
// The first curly quote, typographic minus, full-width sign or byte that is not UTF-8, or NULL.
const char *shader_text_find_lookalike(const char *text, size_t length);
// The first comma that stands between two digits, or NULL.
const char *shader_text_find_decimal_comma(const char *text, size_t length);
// Where the text has one of these two, adds that cause to the message. Returns false.
bool shader_text_blame(const char *text, size_t length, Error *error);

// Refuses a file with zero bytes, which UTF-16 has.
bool shader_text_check(const Blob *file, const char *path, Error *error);
