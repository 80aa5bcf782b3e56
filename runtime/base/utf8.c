#include "base/utf8.h"

#include "base/text.h"

#include <string.h>
#include <utf8proc.h>

int32_t utf8_next(const char **cursor, const char *end) {
  utf8proc_int32_t point;
  utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*cursor, end - *cursor, &point);
  *cursor += length > 0 ? length : 1;
  return length > 0 ? point : 0xFFFD;
}

char *utf8_repair(const char *string) {
  Text text = {0};
  text_add(&text, "");
  for (const char *end = string + strlen(string); string < end;) {
    utf8proc_uint8_t bytes[4];
    text_append(&text, (const char *)bytes, (size_t)utf8proc_encode_char(utf8_next(&string, end), bytes));
  }
  return text.chars;
}
