// The reader of Lua text, against the tokens that the reference manual describes.
#include "formats/lua/lexer.h"

#include "base/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

// Each token is written as the first letter of its kind (Word, Number, Quoted or Sign) and its text.
static void assert_tokens(const char *file, const char *expected) {
  Text found = {0};
  for (Lexeme token = lexer_first(lexer_skip_preamble(file)); token.kind != LEXEME_END;
       token = lexer_next(token))
    text_addf(&found, "%c%.*s ", " WNQS"[token.kind], (int)(token.span.end - token.span.start),
              token.span.start);
  assert_string_equal(found.chars, expected);
  free(found.chars);
}

static void comments_and_the_preamble_are_no_tokens(void **unused) {
  (void)unused;
  assert_tokens("\xEF\xBB\xBF#!/bin/luster 'x\na --[==[ b ]] \n ]==] c -- d\r#e", "Wa Wc S# We ");
}

static void numbers_and_signs_end_where_lua_ends_them(void **unused) {
  (void)unused;
  assert_tokens("1e-3-.5 0xe-1 0x1p+2 a..b==c", "N1e-3 S- N.5 N0xe S- N1 N0x1p+2 Wa S.. Wb S== Wc ");
}

static void strings_hold_what_looks_like_code(void **unused) {
  (void)unused;
  assert_tokens("'a\\'--' [=[]]\"]=] t[1] \"open\\", "Q'a\\'--' Q[=[]]\"]=] Wt S[ N1 S] Q\"open\\ ");
  char *quoted = lexer_read_string(lexer_first("'a\\'\\z  b\\n\\\\n'")),
       *bracketed = lexer_read_string(lexer_first("[[a\\'b]]"));
  assert_string_equal(quoted, "a'b\n\\n");
  assert_string_equal(bracketed, "a\\'b");
  free(quoted);
  free(bracketed);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(comments_and_the_preamble_are_no_tokens),
                                     cmocka_unit_test(numbers_and_signs_end_where_lua_ends_them),
                                     cmocka_unit_test(strings_hold_what_looks_like_code)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
