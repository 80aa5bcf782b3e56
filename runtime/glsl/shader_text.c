#include "glsl/shader_text.h"

#include "base/text.h"
#include "base/utf8.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CHARACTER = 4, FULL_WIDTH_SHIFT = 0xFEE0 }; // from an ASCII sign to its East Asian form

typedef struct {
  int32_t point;
  int length;
  bool is_valid;
} Character;

static Character character_at(const char *at) {
  const char *next = at;
  int32_t point = utf8_next(&next, at + strnlen(at, MAX_CHARACTER));
  return (Character){point, (int)(next - at), !utf8_find_invalid(at, (size_t)(next - at))};
}

static bool is_full_width(int32_t point) {
  return point > FULL_WIDTH_SHIFT + ' ' && point <= FULL_WIDTH_SHIFT + '~';
}

size_t shader_text_odd_space(const char *at) {
  if ((unsigned char)*at < 0x80) return 0;
  Character character = character_at(at);
  Likeness likeness = utf8_likeness(character.point);
  return likeness == LIKE_SPACE || likeness == LIKE_NOTHING ? (size_t)character.length : 0;
}

const char *shader_text_skip_blanks(const char *at) {
  for (size_t length; (length = *at == ' ' || *at == '\t' ? 1 : shader_text_odd_space(at));) at += length;
  return at;
}

char *shader_text_plain(const char *text, size_t length) {
  char *plain = string_slice(text, length), *to = plain;
  for (const char *from = plain; *from; to++) {
    size_t space = shader_text_odd_space(from);
    *to = *(space ? " " : from);
    from += space ? space : 1;
  }
  *to = '\0';
  return plain;
}

char *shader_text_describe(const char *character) {
  Character found = character_at(character);
  if (!found.is_valid)
    return string_format("the byte 0x%02X is not UTF-8: save the file as UTF-8", (unsigned char)*character);
  Likeness likeness = utf8_likeness(found.point);
  Text text = {0};
  text_addf(&text, "'%.*s' (U+%04X) ", found.length, character, (unsigned)found.point);
  if (likeness == LIKE_QUOTE)
    text_add(&text, "is a curly quote: type a straight one");
  else if (likeness == LIKE_DASH)
    text_add(&text, "is a typographic minus or dash: type -");
  else if (is_full_width(found.point))
    text_addf(&text, "is a full-width character: type %c", found.point - FULL_WIDTH_SHIFT);
  else
    text_add(&text, "is not ASCII, so it can stand only in a comment");
  return text.chars;
}

const char *shader_text_find_lookalike(const char *text, size_t length) {
  for (const char *at = text; (size_t)(at - text) < length && *at;) {
    Character character = character_at(at);
    Likeness likeness = utf8_likeness(character.point);
    if (!character.is_valid || likeness == LIKE_QUOTE || likeness == LIKE_DASH ||
        is_full_width(character.point))
      return at;
    at += character.length;
  }
  return NULL;
}

const char *shader_text_find_decimal_comma(const char *text, size_t length) {
  for (size_t i = 1; i + 1 < length; i++)
    if (text[i] == ',' && isdigit((unsigned char)text[i - 1]) && isdigit((unsigned char)text[i + 1]))
      return text + i;
  return NULL;
}

bool shader_text_blame(const char *text, size_t length, Error *error) {
  const char *lookalike = shader_text_find_lookalike(text, length);
  if (!lookalike && !shader_text_find_decimal_comma(text, length)) return false;
  char *cause = lookalike ? shader_text_describe(lookalike) : string_copy(SHADER_TEXT_COMMA_ADVICE);
  error_at(error, error->file, error->line, "%s; %s", error->message, cause);
  free(cause);
  return false;
}

bool shader_text_check(const Blob *file, const char *path, Error *error) {
  const char *zero = file->size ? memchr(file->bytes, 0, file->size) : NULL;
  return !zero || error_at(error, path, 1 + string_count_line_ends(file->bytes, (size_t)(zero - file->bytes)),
                           "not a text file in UTF-8: it holds zero bytes, as UTF-16 does; save it as UTF-8");
}
