#include "base/text.h"

#include "base/array.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

static char *make_room(Text *text, size_t length) {
  text->chars = array_reserved(text->chars, &text->capacity, text->length + length + 1, 1);
  char *room = text->chars + text->length;
  text->length += length;
  room[length] = '\0';
  return room;
}

void text_append(Text *text, const char *chars, size_t length) {
  char *room = make_room(text, length);
  if (length) memcpy(room, chars, length);
}

void text_add(Text *text, const char *string) { text_append(text, string, strlen(string)); }

__attribute__((format(printf, 2, 0))) static void add_formatted(Text *text, const char *format,
                                                                va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t length = (size_t)vsnprintf(NULL, 0, format, again);
  va_end(again);
  vsnprintf(make_room(text, length), length + 1, format, arguments);
}

void text_addf(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_formatted(text, format, arguments);
  va_end(arguments);
}

char *string_copy(const char *string) { return memory_copy(string, strlen(string) + 1); }

char *string_slice(const char *chars, size_t length) {
  Text text = {0};
  text_append(&text, chars, length);
  return text.chars;
}

char *string_format(const char *format, ...) {
  Text text = {0};
  va_list arguments;
  va_start(arguments, format);
  add_formatted(&text, format, arguments);
  va_end(arguments);
  return text.chars;
}

bool string_starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

const char *string_skip_bom(const char *string) {
  return string_starts_with(string, "\xEF\xBB\xBF") ? string + 3 : string;
}

int string_count_line_ends(const char *string, size_t length) {
  int count = 0;
  for (size_t i = 0; i < length && string[i]; i++)
    count += string[i] == '\n' || (string[i] == '\r' && string[i + 1] != '\n');
  return count;
}

const char *string_find_line(const char *string, int line) {
  for (; line > 1 && *string; line--) {
    string += strcspn(string, "\r\n");
    string += (string[0] == '\r' && string[1] == '\n') + (*string != '\0');
  }
  return string;
}

const char *string_find_last(const char *chars, size_t length, char character) {
  while (length-- > 0)
    if (chars[length] == character) return chars + length;
  return NULL;
}

// Where two numbers differ, the one with more digits left is the larger.
int string_compare_numbered(const char *a, const char *b) {
  static const char DIGITS[] = "0123456789";
  size_t same = 0;
  while (a[same] && a[same] == b[same]) same++;
  size_t left_in_a = strspn(a + same, DIGITS), left_in_b = strspn(b + same, DIGITS);
  bool are_numbers = (left_in_a && left_in_b) || (same > 0 && isdigit((unsigned char)a[same - 1]));
  if (are_numbers && left_in_a != left_in_b) return left_in_a < left_in_b ? -1 : 1;
  return (unsigned char)a[same] - (unsigned char)b[same];
}

bool character_is_in_word(char character) { return isalnum((unsigned char)character) || character == '_'; }

const char *string_skip_word(const char *string) {
  while (character_is_in_word(*string)) string++;
  return string;
}
