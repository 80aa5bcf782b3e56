// Turns a driver's log into an error with the user's own file, line and names.
#include "glsl/rewrite/private.h"
#include "glsl/shader_text.h"

#include <ctype.h>
#include <strings.h>

enum { MAX_FAULTS = 5 };

static bool take(const char **at, const char *prefix) {
  size_t length = strlen(prefix);
  if (strncasecmp(*at, prefix, length) != 0) return false;
  *at += length;
  return true;
}

// Reads "0:12(5):" from Mesa, "0(12) :" from NVIDIA or "0:12:" from most others. Returns 0 for none.
static long take_line_number(const char **at) {
  const char *next = *at + strspn(*at, "0123456789");
  if ((*next != ':' && *next != '(') || !isdigit((unsigned char)next[1])) return 0;
  char *end = NULL;
  long line = strtol(next + 1, &end, 10);
  *at = end + strspn(end, "0123456789() ");
  *at += strspn(*at, ": ");
  return line;
}

// The cause without the driver's prefix, or NULL for a line that reports no error.
static const char *cause_of(const char *entry, long *line) {
  bool is_error = take(&entry, "error: ");
  *line = take_line_number(&entry);
  if (take(&entry, "preprocessor error") || take(&entry, "fatal error") || take(&entry, "error")) {
    is_error = true;
    if (take(&entry, " C")) entry += strspn(entry, "0123456789");
  }
  return is_error ? entry + strspn(entry, ": ") : NULL;
}

// A linker gives no line, but quotes the name at fault.
static Place place_of_quoted_name(const GlslSource *source, const char *cause) {
  const char *quote = strpbrk(cause, "`'\"");
  if (!quote) return source->origin;
  char *name = string_slice(quote + 1, strcspn(quote + 1, "`'\"[."));
  const Word *word = glsl_find_word(source, name);
  free(name);
  if (!word || !word->use.declared) return source->origin;
  ARRAY_EACH (token, source->tokens)
    if (token->word == word && token->place.file && !token->in_directive && !token->depth)
      return token->place;
  return source->origin;
}

static Place place_of(const GlslSource *source, long line, const char *cause) {
  size_t count = source->emitted_lines.count;
  if (line <= 0 || !count) return place_of_quoted_name(source, cause);
  size_t index = (size_t)line - 1;
  if (index >= count || strstr(cause, "unexpected end of file") || strstr(cause, "unexpected $end"))
    for (index = count - 1; index && !source->emitted_lines.items[index].file;) index--;
  Place place = source->emitted_lines.items[index];
  return place.file ? place : source->origin;
}

static void add_fault(Text *message, Place place, const char *cause) {
  if (message->chars) {
    text_add(message, "\n");
    if (place.file && place.line) text_addf(message, "%s:%d: ", place.file, place.line);
  }
  text_add(message, cause);
}

// A driver notices a missing brace only at the next function, which may lie in another file.
static const Token *brace_left_open_elsewhere(const GlslSource *source, Place fault, const char *cause) {
  if (source->depth <= 0 || !strstr(cause, "syntax error")) return NULL;
  const Token *open = NULL;
  ARRAY_EACH (token, source->tokens)
    if (!token->depth && !token->in_directive && token_is(token, "{")) open = token;
  return open && open->place.file && open->place.file != fault.file ? open : NULL;
}

// A vertex stage whose entry is `position`, or a half-done port that still counts on a name of LÖVE's.
static bool is_written_for_love(const GlslSource *source) {
  static const char *const NAMES[] = {"Texel", "love_ScreenSize", "love_PixelCoord"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (glsl_mentions(source, NAMES[i]) && !glsl_find_word(source, NAMES[i])->use.declared) return true;
  if (glsl_mentions(source, "extern")) return true;
  return glsl_mentions(source, "position") && !glsl_mentions(source, "main") &&
         !glsl_mentions(source, "gl_Position");
}

// Code is checked for these as it is read, but a directive may hold one harmlessly, as in an unused macro.
static void add_foreign_character(Text *message, const GlslSource *source) {
  ARRAY_EACH (token, source->tokens) {
    if ((unsigned char)*token->word->text < 0x80) continue;
    char *cause = shader_text_describe(token->word->text);
    add_fault(message, token->place, cause);
    free(cause);
    return;
  }
}

static bool is_whole_number(const Token *token) {
  return !token->word->text[strspn(token->word->text, "0123456789")];
}

// Among arguments `0,5` may be two numbers, so it is blamed there only if the driver found too many, and the
// line has a space after its other commas.
static bool has_decimal_comma(const GlslSource *source, Place fault, const char *cause) {
  bool outside = false, inside = false, spaces_commas = false;
  int open = 0;
  for (size_t i = 1; i + 1 < source->tokens.count; i++) {
    const Token *token = source->tokens.items + i;
    open += token_is(token, "(") - token_is(token, ")");
    if (token->place.file != fault.file || token->place.line != fault.line || !token_is(token, ",")) continue;
    spaces_commas |= token[1].spaced;
    if (!token->spaced && !token[1].spaced && is_whole_number(token - 1) &&
        isdigit((unsigned char)*token[1].word->text))
      *(open > 0 ? &inside : &outside) = true;
  }
  return (outside && strstr(cause, "syntax error")) || (inside && spaces_commas && strstr(cause, "too m"));
}

void glsl_explain(const GlslSource *source, const char *log, Error *error) {
  source = source->emitted;
  char *entries = glsl_user_name(log), *rest = NULL;
  Text message = {0};
  Place first = source->origin;
  int faults = 0;
  for (char *entry = strtok_r(entries, "\r\n", &rest); entry && faults < MAX_FAULTS;
       entry = strtok_r(NULL, "\r\n", &rest)) {
    long line = 0;
    const char *cause = cause_of(entry, &line);
    if (!cause) continue;
    Place place = place_of(source, line, cause);
    const Token *brace = faults ? NULL : brace_left_open_elsewhere(source, place, cause);
    if (brace) add_fault(&message, brace->place, "a '}' is missing from the block that opens here");
    if (!faults++) first = brace ? brace->place : place;
    add_fault(&message, place, cause);
    if (has_decimal_comma(source, place, cause)) text_add(&message, "; " SHADER_TEXT_COMMA_ADVICE);
  }
  free(entries);
  if (!faults)
    message.chars = glsl_user_name(*log ? log : "the driver refused the shader and gave no reason");
  add_foreign_character(&message, source);
  if (faults && is_written_for_love(source)) text_add(&message, "\nThe shader " GLSL_LOVE_ADVICE);
  error_at(error, first.file ? first.file : "", first.line, "%s", message.chars);
  free(message.chars);
}
