// The one reader of Lua text. It takes any string, so what does not compile merely gives odd tokens.
#pragma once

#include "base/literal.h"

#include <stdbool.h>

// A keyword is a name. Of the signs, only runs of dots and of `=` are longer than one character.
typedef enum { LEXEME_END, LEXEME_NAME, LEXEME_NUMBER, LEXEME_STRING, LEXEME_SIGN } LexemeKind;

typedef struct {
  LexemeKind kind;
  Span span;
} Lexeme;

// Steps over a file's byte-order mark and "#!" line, but not that line's end.
const char *lexer_skip_preamble(const char *file);
// The first token of the text, past any blanks and comments.
Lexeme lexer_first(const char *text);
Lexeme lexer_next(Lexeme token);
bool lexer_is(Lexeme token, const char *text);
// Steps over the token if it is `text`.
bool lexer_take(Lexeme *token, const char *text);

// What lies between a string's quotes or long brackets.
Span lexer_inside_quotes(Lexeme string);
// The same as a copy for the caller to free, in which escapes by number and of rare controls stay as they
// are.
char *lexer_read_string(Lexeme string);
