// Describes a watched statement in the user's own words.
#include "glsl/rewrite/instrument.h"

#include <stdio.h>

bool glsl_is_ours(const Word *name) {
  return string_starts_with(name->text, OURS) && !string_starts_with(name->text, GLSL_RENAMED);
}

const char *glsl_find_suspect(const Token *first, const Token *last) {
  static const char *const SUSPECTS[] = {
      "sqrt", "inversesqrt", "pow", "log",        "log2", "normalize", "asin",
      "acos", "/",           "/=",  "smoothstep", "mod",  "atan",      "texture"};
  for (size_t i = 0; i < COUNT_OF(SUSPECTS); i++)
    for (const Token *token = first; token <= last; token++)
      if (token_is(token, SUSPECTS[i]) ||
          (token_is(token, GLSL_RENAMED "smoothstep") && !strcmp(SUSPECTS[i], "smoothstep")))
        return SUSPECTS[i];
  return NULL;
}

static void add_tokens(Text *text, const Token *first, const Token *last) {
  for (const Token *token = first; token <= last; token++) {
    if (!glsl_is_ours(token->word)) text_add(text, token->word->text);
    if (!token_is(token, "[")) continue;
    // The guard of an index holds the user's own in two pairs of brackets.
    const Token *close = glsl_closing_bracket(token, last), *guard = token + 1;
    while (guard < close && !token_is(guard, "[") && !token_is(guard, OURS "index")) guard++;
    if (guard + 2 >= close || token_is(guard, "[")) continue;
    add_tokens(text, guard + 3, glsl_closing_bracket(guard + 2, last) - 1);
    token = close - 1;
  }
}

void glsl_write_watch_name(const Token *first, const Token *last, char *name, size_t size) {
  enum { MAX_TOKENS = 256 };
  Text text = {0};
  text_add(&text, "");
  add_tokens(&text, first, last - first > MAX_TOKENS ? first : last);
  char *own = glsl_user_name(text.chars);
  snprintf(name, size, "%s", own);
  free(own);
  free(text.chars);
}
