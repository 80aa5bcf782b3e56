#include "formats/lua/lexer.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

const char *lexer_skip_preamble(const char *file) {
  file = string_skip_bom(file);
  return file + (*file == '#' ? strcspn(file, "\r\n") : 0);
}

// Past the [[ ]] or [==[ ]==] that starts here; NULL if none does.
static const char *skip_long_brackets(const char *at) {
  size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
  if (*at != '[' || at[level + 1] != '[') return NULL;
  for (at += level + 2; *at; at++)
    if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']') return at + level + 2;
  return at;
}

static const char *skip_blanks(const char *at) {
  for (;;) {
    while (isspace((unsigned char)*at)) at++;
    if (at[0] != '-' || at[1] != '-') return at;
    const char *end = skip_long_brackets(at + 2);
    at = end ? end : at + strcspn(at, "\r\n");
  }
}

static const char *skip_number(const char *at) {
  const char *exponents = at[0] == '0' && tolower((unsigned char)at[1]) == 'x' ? "pP" : "eE";
  while (character_is_in_word(*at) || *at == '.' || ((*at == '+' || *at == '-') && strchr(exponents, at[-1])))
    at++;
  return at;
}

Lexeme lexer_first(const char *text) {
  const char *start = skip_blanks(text), *at = skip_long_brackets(start);
  if (at) return (Lexeme){LEXEME_STRING, {start, at}};
  if (!*start) return (Lexeme){LEXEME_END, {start, start}};
  at = start + 1;
  if (isdigit((unsigned char)*start) || (*start == '.' && isdigit((unsigned char)*at)))
    return (Lexeme){LEXEME_NUMBER, {start, skip_number(start)}};
  if (*start == '"' || *start == '\'') {
    while (*at && *at != *start) at += 1 + (*at == '\\' && at[1]);
    return (Lexeme){LEXEME_STRING, {start, at + (*at != '\0')}};
  }
  bool is_name = character_is_in_word(*start), repeats = *start == '.' || *start == '=';
  while (is_name ? character_is_in_word(*at) : repeats && *at == *start) at++;
  return (Lexeme){is_name ? LEXEME_NAME : LEXEME_SIGN, {start, at}};
}

Lexeme lexer_next(Lexeme token) { return lexer_first(token.span.end); }

bool lexer_is(Lexeme token, const char *text) {
  return span_equals(token.span, (Span){text, text + strlen(text)});
}

bool lexer_take(Lexeme *token, const char *text) {
  if (!lexer_is(*token, text)) return false;
  *token = lexer_next(*token);
  return true;
}

Span lexer_inside_quotes(Lexeme string) {
  size_t mark = *string.span.start == '[' ? 2 + strspn(string.span.start + 1, "=") : 1;
  bool is_closed = (size_t)(string.span.end - string.span.start) >= 2 * mark;
  return (Span){string.span.start + mark, is_closed ? string.span.end - mark : string.span.end};
}

char *lexer_read_string(Lexeme string) {
  static const char LETTERS[] = "\\\"'nrt\n", MEANINGS[] = "\\\"'\n\r\t\n";
  Span inside = lexer_inside_quotes(string);
  Text text = {0};
  text_add(&text, "");
  for (const char *at = inside.start; at < inside.end; at++) {
    bool escapes = *string.span.start != '[' && *at == '\\' && at + 1 < inside.end;
    if (escapes && at[1] == 'z') {
      at += 1 + strspn(at + 2, " \t\r\n");
      continue;
    }
    const char *letter = escapes ? strchr(LETTERS, at[1]) : NULL;
    text_append(&text, letter ? MEANINGS + (letter - LETTERS) : at, 1);
    at += letter != NULL;
  }
  return text.chars;
}
