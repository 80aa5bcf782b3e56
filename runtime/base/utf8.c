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

// Unicode makes a pictograph wide exactly where it is an emoji by default. A selector or a skin tone may say
// otherwise.
bool utf8_starts_emoji(const char *chars, const char *end) {
  enum { LEAST_LEAD = 0xE2, AS_TEXT = 0xFE0E, AS_EMOJI = 0xFE0F, FIRST_TONE = 0x1F3FB, LAST_TONE = 0x1F3FF };
  if (end - chars < 3 || ((uint8_t)chars[0] < 0x80 && (uint8_t)chars[1] < LEAST_LEAD)) return false;
  const utf8proc_property_t *first = utf8proc_get_property(utf8_next(&chars, end));
  int32_t next = chars < end ? utf8_next(&chars, end) : 0;
  if (next == AS_TEXT || next == AS_EMOJI) return next == AS_EMOJI;
  return first->boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR ||
         (first->boundclass == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC &&
          (first->charwidth == 2 || (next >= FIRST_TONE && next <= LAST_TONE)));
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
