#include "dialects/scan.h"

#include "base/text.h"
#include "base/words.h"
#include "glsl/glsl.h"
#include "glsl/shader_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool dialect_is_json(const char *text) {
  text = shader_text_skip_blanks(text + strspn(text, " \t\r\n"));
  return *text == '{' || (*text == '[' && text[1] != '[');
}

const char *dialect_skip_comments(const char *at) {
  while (at[0] == '/' && at[1] == '*') {
    for (at += 2; *at && (at[0] != '*' || at[1] != '/');) at++;
    if (*at) at += 2;
  }
  return at[0] == '/' && at[1] == '/' ? at + strcspn(at, "\r\n") : at;
}

// Walks the text word by word, and sign by sign.
typedef struct {
  const char *start, *end;
} Word;

static bool next_word(Word *word) {
  const char *at = dialect_skip_comments(word->end);
  while (*at && !isgraph((unsigned char)*at)) at = dialect_skip_comments(at + 1);
  *word = (Word){at, at + (*at != '\0')};
  while (character_is_in_word(*at) && character_is_in_word(*word->end)) word->end++;
  return *at != '\0';
}

static bool is(Word word, const char *text) {
  return (size_t)(word.end - word.start) == strlen(text) && string_starts_with(word.start, text);
}

bool dialect_mentions(const char *text, const char *identifier) {
  if (!strstr(text, identifier)) return false;
  for (Word word = {text, text}; next_word(&word);)
    if (is(word, identifier)) return true;
  return false;
}

bool dialect_mentions_any(const char *text, const char *const *names) {
  while (*names && !dialect_mentions(text, *names)) names++;
  return *names != NULL;
}

bool dialect_defines_function(const char *text, const char *name) {
  int depth = 0;
  Word before = {" ", " "};
  for (Word word = {text, text}; next_word(&word); before = word) {
    depth += is(word, "{") - (depth > 0 && is(word, "}"));
    Word after = word;
    bool has_type = character_is_in_word(*before.start) && !is(before, "return") && !is(before, "else");
    // Branches of an #if may leave the braces uneven, and only a definition follows these types.
    bool at_top = depth == 0 || is(before, "void") || is(before, "vec4");
    if (has_type && at_top && is(word, name) && next_word(&after) && is(after, "(")) return true;
  }
  return false;
}

bool dialect_declares_uniform(const char *text, const char *name) {
  bool declaring = false;
  for (Word word = {text, text}; next_word(&word);) {
    declaring = is(word, "uniform") || (declaring && !is(word, ";"));
    if (declaring && is(word, name)) return true;
  }
  return false;
}

bool dialect_declares_varying(const char *text, const char *type, const char *name) {
  bool declaring = false, typed = false;
  int brackets = 0; // a parameter may be `in` or `out` too
  for (Word word = {text, text}; next_word(&word);) {
    brackets += is(word, "(") - (brackets > 0 && is(word, ")"));
    bool starts = !brackets && (is(word, "varying") || is(word, "in") || is(word, "out"));
    declaring = starts || (declaring && !is(word, ";"));
    typed = declaring && (typed || is(word, type));
    if (typed && is(word, name)) return true;
  }
  return false;
}

bool dialect_declares_name(const char *text, const char *name) {
  Word before = {" ", " "};
  for (Word word = {text, text}; next_word(&word); before = word) {
    bool is_type = is(before, "float") || is(before, "int") || string_starts_with(before.start, "vec") ||
                   string_starts_with(before.start, "sampler");
    if (is_type && is(word, name)) return true;
  }
  return false;
}

static bool is_for_love(const char *text) {
  return dialect_defines_function(text, "effect") || dialect_defines_function(text, "position");
}

bool dialect_reject_entry(const char *text, const char *path, int first_line, Error *error) {
  static const char *const ENTRIES[] = {"mainImage", "mainCubemap", "main", "transition", NULL};
  if (is_for_love(text))
    return error_at(error, path, first_line, "the shader has no main, and " GLSL_LOVE_ADVICE);
  Word before = {" ", " "};
  for (Word word = {text, text}; next_word(&word); before = word) {
    Word after = word;
    if (!(is(before, "void") || is(before, "vec4")) || !next_word(&after) || !is(after, "(")) continue;
    char *name = string_slice(word.start, word.end - word.start);
    const char *meant = words_find(ENTRIES, name) < 0 ? words_nearest(ENTRIES, name) : NULL;
    if (meant)
      error_at(error, path, first_line + string_count_line_ends(text, word.start - text),
               "the shader has no entry point: should '%s' be '%s'?", name, meant);
    free(name);
    if (meant) return false;
  }
  return error_at(error, path, first_line,
                  "the shader has no entry point: it needs a function called main or mainImage");
}
