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

const char *utf8_encode(uint32_t point, char bytes[UTF8_MAX_BYTES + 1]) {
  bytes[utf8proc_encode_char((utf8proc_int32_t)point, (utf8proc_uint8_t *)bytes)] = '\0';
  return bytes;
}

const char *utf8_find_invalid(const char *chars, size_t length) {
  for (const char *end = chars + length; chars < end;) {
    const char *start = chars;
    if ((unsigned char)*chars < 0x80)
      chars++;
    else if (utf8_next(&chars, end) == 0xFFFD && chars == start + 1)
      return start;
  }
  return NULL;
}

Likeness utf8_likeness(int32_t point) {
  enum { MINUS = 0x2212, PRIME = 0x2032, DOUBLE_PRIME = 0x2033, LOW_QUOTE = 0x201A, LOW_QUOTES = 0x201E };
  if (point < 0x80) return LIKE_ITSELF;
  if (point == MINUS) return LIKE_DASH;
  if (point == PRIME || point == DOUBLE_PRIME || point == LOW_QUOTE || point == LOW_QUOTES) return LIKE_QUOTE;
  switch (utf8proc_category(point)) {
  case UTF8PROC_CATEGORY_CC:
  case UTF8PROC_CATEGORY_CF: return LIKE_NOTHING;
  case UTF8PROC_CATEGORY_ZS:
  case UTF8PROC_CATEGORY_ZL:
  case UTF8PROC_CATEGORY_ZP: return LIKE_SPACE;
  case UTF8PROC_CATEGORY_PI:
  case UTF8PROC_CATEGORY_PF: return LIKE_QUOTE;
  case UTF8PROC_CATEGORY_PD: return LIKE_DASH;
  default: return LIKE_ITSELF;
  }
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
