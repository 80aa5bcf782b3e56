#include "host/pasted.h"

#include "base/log.h"
#include "base/text.h"
#include "base/utf8.h"
#include "lua/args.h"
#include "lua/texts.h"
#include "lua/uses.h"

#include <stdlib.h>
#include <string.h>

enum { FULL_WIDTH_SHIFT = 0xFEE0 }; // from an ASCII character to its East Asian form

static const char *plain_form(int32_t point) {
  static const struct {
    int32_t point;
    const char *plain;
  } FORMS[] = {{0xB4, "'"},    {0xD7, "*"},    {0xF7, "/"},    {0x2026, "..."},   {0x2217, "*"},
               {0x2260, "~="}, {0x2264, "<="}, {0x2265, ">="}, {0x3C0, "math.pi"}};
  for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++)
    if (FORMS[i].point == point) return FORMS[i].plain;
  return NULL;
}

static const char *unseen_name(int32_t point) {
  if (point == 0xA0 || point == 0x2007 || point == 0x202F) return "a no-break space";
  if (point == 0xFEFF) return "a byte-order mark";
  if (point == 0x200B) return "a zero-width space";
  return utf8_likeness(point) == LIKE_SPACE ? "a Unicode space" : "an invisible character";
}

// Always returns true.
static bool describe_character(const char *at, const char *end, Error *cause) {
  const char *next = at;
  int32_t point = utf8_next(&next, end);
  int size = (int)(next - at);
  unsigned code = (unsigned)point;
  Likeness likeness = point < 0x80 ? LIKE_NOTHING : utf8_likeness(point);
  if (utf8_find_invalid(at, (size_t)size))
    error_set(cause, "the byte 0x%02X is not UTF-8: retype it, and save the file as UTF-8",
              (unsigned char)*at);
  else if (likeness == LIKE_SPACE)
    error_set(cause, "%s (U+%04X) stands in the code: replace each with a plain space", unseen_name(point),
              code);
  else if (likeness == LIKE_NOTHING)
    error_set(cause, "%s (U+%04X) stands in the code: delete it, or retype the line", unseen_name(point),
              code);
  else if (likeness == LIKE_QUOTE)
    error_set(cause, "%.*s (U+%04X) is a curly quote: Lua needs a straight \" or '", size, at, code);
  else if (likeness == LIKE_DASH)
    error_set(cause, "%.*s (U+%04X) is a typographic dash or minus: type -, or -- for a comment", size, at,
              code);
  else if (point > FULL_WIDTH_SHIFT + ' ' && point <= FULL_WIDTH_SHIFT + '~')
    error_set(cause, "%.*s (U+%04X) is a full-width character: type %c", size, at, code,
              point - FULL_WIDTH_SHIFT);
  else if (plain_form(point))
    error_set(cause, "%.*s (U+%04X) is not Lua: type %s", size, at, code, plain_form(point));
  else
    error_set(cause, "%.*s (U+%04X) is not ASCII, so it can stand only in a string or a comment", size, at,
              code);
  return true;
}

static const char *find_like(const char *at, const char *end, Likeness first, Likeness last) {
  for (const char *next = at; at < end; at = next) {
    Likeness likeness = utf8_likeness(utf8_next(&next, end));
    if (likeness >= first && likeness <= last) return at;
  }
  return NULL;
}

static bool is_wide_encoding(const char *text, size_t size) {
  return size >= 2 && (!text[0] || !text[1] || string_starts_with(text, "\xFF\xFE") ||
                       string_starts_with(text, "\xFE\xFF"));
}

static bool find_cause(lua_State *L, const char *text, size_t size, const char *message, Error *cause) {
  if (is_wide_encoding(text, size))
    return !error_set(cause, "the file is not UTF-8, and looks like UTF-16 or UTF-32: save it as UTF-8");
  const char *end = text + size, *stop = internals_where_compiling_stops(L, text, size);
  if (stop == text) return false;
  LexingFault fault = internals_lexing_fault(message);
  if (fault == LEXING_STRAY_BYTE || !stop[-1]) return describe_character(stop - 1, end, cause);
  if (fault == LEXING_BAD_NUMBER && stop < end && (unsigned char)*stop >= 0x80)
    return describe_character(stop, end, cause);
  if (fault != LEXING_OPEN_STRING) return false;
  const char *line = string_find_last(text, (size_t)(stop - text), '\n');
  const char *quote = find_like(line ? line : text, stop, LIKE_QUOTE, LIKE_QUOTE);
  return quote && describe_character(quote, end, cause) &&
         !error_set(cause, "unfinished string, and %s", cause->message);
}

Compilation pasted_compile(lua_State *L, const char *text, size_t size, const char *chunk_name) {
  int status = luaL_loadbufferx(L, text, size, chunk_name, "t");
  if (status == LUA_OK) return COMPILED;
  const char *message = lua_tostring(L, -1), *rest = message;
  MessagePosition position = {0};
  if (internals_next_position(message, &position)) rest = position.rest;
  Error cause;
  if (status != LUA_ERRSYNTAX || rest == message || !find_cause(L, text, size, rest, &cause))
    return BAD_SYNTAX;
  error_set(&cause, "%.*s%s", (int)(rest - message), message, cause.message);
  lua_pop(L, 1);
  lua_pushstring(L, cause.message);
  return BAD_CHARACTER;
}

bool pasted_compile_line(lua_State *L, const char *line, const char *chunk_name, char **source) {
  line = string_skip_bom(line);
  *source = string_format("return %s", line);
  Compilation result = pasted_compile(L, *source, strlen(*source), chunk_name);
  if (result != BAD_SYNTAX) return result == COMPILED;
  lua_pop(L, 1);
  memcpy(*source, line, strlen(line) + 1);
  return pasted_compile(L, line, strlen(line), chunk_name) == COMPILED;
}

void pasted_explain_unseen(Error *error) {
  const char *end = NULL, *unseen = NULL;
  for (const char *start = strchr(error->message, '\''); start && !unseen && (end = strchr(start + 1, '\''));
       start = strchr(end + 1, '\''))
    unseen = find_like(start, end, LIKE_NOTHING, LIKE_SPACE);
  if (!unseen) return;
  int32_t point = utf8_next(&unseen, end);
  error_at(error, error->file, error->line, "%s; what is quoted holds %s (U+%04X)", error->message,
           unseen_name(point), (unsigned)point);
}

// The literal that best matches the text round one of its bad bytes.
typedef struct {
  const char *chars, *bad, *end;
  size_t best_match;
  const char *file;
  int line, lines_spanned;
} Suspect;

// The two may part where either ends, or at a format's `%`; a mere namesake of the byte scores 0.
static size_t match_at(const Suspect *text, const char *start, const char *at, const char *end) {
  ptrdiff_t left = 0, right = 1;
  while (at - left > start && text->bad - left > text->chars && at[-left - 1] == text->bad[-left - 1]) left++;
  while (at + right < end && text->bad + right < text->end && at[right] == text->bad[right]) right++;
  bool whole_left = at - left == start || text->bad - left == text->chars;
  bool whole_right = at + right == end || text->bad + right == text->end || at[right] == '%';
  bool is_alone = left + right == 1 && end - start > 1;
  return (left + right > 3 || (whole_left && whole_right)) && !is_alone ? (size_t)(left + right) : 0;
}

static void compare_literal(const Use *use, void *context) {
  Suspect *text = context;
  if (use->kind != USE_STRING) return;
  const char *end = use->name + use->length;
  for (const char *at = use->name; (at = utf8_find_invalid(at, (size_t)(end - at))); at++) {
    size_t match = *at == *text->bad ? match_at(text, use->name, at, end) : 0;
    if (match <= text->best_match) continue;
    text->best_match = match;
    text->file = use->file;
    text->line = use->line;
    text->lines_spanned = string_count_line_ends(at, (size_t)(end - at));
  }
}

// Lua places a long string at its last line. Returns 0 if the file spells the byte as an escape.
static int line_of_bad_byte(const char *source, size_t size, const Suspect *text) {
  int line = 1, found = 0;
  for (const char *at = source, *end = source + size, *bad;
       (bad = utf8_find_invalid(at, (size_t)(end - at)));) {
    line += string_count_line_ends(at, (size_t)(bad - at));
    if (!found && *bad == *text->bad && line >= text->line - text->lines_spanned && line <= text->line)
      found = line;
    at = bad + 1;
  }
  return found;
}

void pasted_check_text(lua_State *L, const char *chars, size_t length) {
  const char *bad = utf8_find_invalid(chars, length);
  if (!bad) return;
  texts_push(L);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    size_t size;
    const char *source = lua_tolstring(L, -1, &size);
    Suspect text = {.chars = chars, .bad = bad, .end = chars + length};
    if (utf8_find_invalid(source, size)) uses_visit(L, lua_tostring(L, -2), compare_literal, &text);
    int line = text.file ? line_of_bad_byte(source, size, &text) : 0;
    if (!line) continue;
    Error error;
    error_at(&error, text.file, line,
             "this text is not UTF-8 (it has the byte 0x%02X): save the file as UTF-8", (unsigned char)*bad);
    raise_error(L, &error);
  }
  lua_pop(L, 1);
  log_warning(
      NULL, 0,
      "this text is not UTF-8, so its bad bytes are drawn as \uFFFD: save the file that it came from as "
      "UTF-8, or cut it between characters with utf8.offset");
}
