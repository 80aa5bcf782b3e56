// Splits GLSL text into tokens, and stores each distinct word once.
#include "glsl/private.h"

#include "base/hash.h"
#include "glsl/shader_text.h"

#include <ctype.h>

static const char VALUE_TYPES[] =
    "float int uint bool double vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 dvec2 "
    "dvec3 dvec4 mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 dmat2 dmat3 "
    "dmat4";
static const char QUALIFIERS[] =
    "const in out inout attribute varying uniform buffer shared layout centroid flat smooth noperspective "
    "patch sample invariant precise coherent volatile restrict readonly writeonly subroutine lowp mediump "
    "highp";
static const char STATEMENTS[] =
    "if else for while do switch case default return break continue discard precision";
static const char OPERATORS[] = "<<= >>= << >> <= >= == != && || ^^ ++ -- += -= *= /= %= &= |= ^= ##";

bool glsl_listed(const char *list, const char *word) {
  size_t length = strlen(word);
  for (const char *at = list; length && (at = strstr(at, word)); at++)
    if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
  return false;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

static WordRole role_of(const char *text) {
  if (!is_letter(text[0])) return ROLE_OTHER;
  if (glsl_listed(VALUE_TYPES, text)) return ROLE_VALUE_TYPE;
  if (glsl_listed(QUALIFIERS, text)) return ROLE_QUALIFIER;
  return glsl_listed(STATEMENTS, text) ? ROLE_STATEMENT : ROLE_NAME;
}

static Word **slot_for(const GlslSource *source, const char *text, size_t length) {
  for (size_t index = hash_bytes(0, text, length);; index++) {
    Word **slot = &source->words[index % source->word_slots];
    if (!*slot || (strncmp((*slot)->text, text, length) == 0 && !(*slot)->text[length])) return slot;
  }
}

static void grow_table(GlslSource *source) {
  Word **old = source->words;
  size_t old_slots = source->word_slots;
  source->word_slots = old_slots ? old_slots * 2 : 256;
  source->words = memory_new(source->word_slots, sizeof(Word *));
  for (size_t i = 0; i < old_slots; i++)
    if (old[i]) *slot_for(source, old[i]->text, strlen(old[i]->text)) = old[i];
  free(old);
}

Word *glsl_intern(GlslSource *source, const char *text, size_t length) {
  if (source->word_count * 2 >= source->word_slots) grow_table(source);
  Word **slot = slot_for(source, text, length);
  if (*slot) return *slot;
  Word *word = memory_new(1, sizeof *word + length + 1);
  word->text = memcpy(word + 1, text, length);
  word->role = role_of(word->text);
  source->word_count++;
  return *slot = word;
}

Word *glsl_word(GlslSource *source, const char *text) { return glsl_intern(source, text, strlen(text)); }

const char *glsl_own(GlslSource *source, char *string) {
  const char *owned = glsl_word(source, string)->text;
  free(string);
  return owned;
}

Word *glsl_find_word(const GlslSource *source, const char *text) {
  return *slot_for(source, text, strlen(text));
}

// Text with continuations joined and every line ending made "\n".
typedef struct {
  Text text;
  ARRAY(size_t) line_starts; // of the original's second and later lines
  size_t lines_passed;
} Spliced;

static size_t newline_length(const char *at) {
  if (at[0] == '\r') return at[1] == '\n' ? 2 : 1;
  return at[0] == '\n';
}

static Spliced splice_lines(const char *at) {
  Spliced spliced = {0};
  for (;;) {
    size_t plain = strcspn(at, "\\\r\n");
    text_append(&spliced.text, at, plain);
    at += plain;
    if (!*at) return spliced;
    bool backslash = *at == '\\';
    size_t ending = newline_length(at + backslash);
    if (!backslash || !ending) text_add(&spliced.text, ending ? "\n" : "\\");
    if (ending) ARRAY_PUSH(spliced.line_starts, spliced.text.length);
    at += backslash + ending;
  }
}

// `at` must not move backwards between calls.
static Place place_of(Spliced *spliced, const char *at, Place start) {
  size_t offset = (size_t)(at - spliced->text.chars);
  while (spliced->lines_passed < spliced->line_starts.count &&
         spliced->line_starts.items[spliced->lines_passed] <= offset)
    spliced->lines_passed++;
  return (Place){start.file, start.line + (int)spliced->lines_passed};
}

static size_t space_length(const char *at) {
  return isspace((unsigned char)*at) ? 1 : shader_text_odd_space(at);
}

static size_t number_length(const char *at) {
  bool hexadecimal = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
  for (size_t length = 1;; length++) {
    char c = at[length];
    bool exponent_sign = !hexadecimal && (c == '+' || c == '-') && strchr("eE", at[length - 1]);
    if (!is_letter(c) && !is_digit(c) && c != '.' && !exponent_sign) return length;
  }
}

static size_t punctuation_length(const char *at) {
  if (!at[1] || !strchr("<>=&|^+-#", at[1])) return 1;
  char spelling[4] = {at[0], at[1], at[2] == '=' ? '=' : '\0'};
  if (glsl_listed(OPERATORS, spelling)) return strlen(spelling);
  spelling[2] = '\0';
  return glsl_listed(OPERATORS, spelling) ? 2 : 1;
}

static size_t token_length(const char *at) {
  size_t length = 1;
  if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) return number_length(at);
  if (is_letter(*at)) {
    while (is_letter(at[length]) || is_digit(at[length])) length++;
  } else if (*at == '"') {
    size_t inside = strcspn(at + 1, "\"\n");
    if (at[1 + inside] == '"') length = inside + 2;
  } else if ((unsigned char)*at >= 0x80) {
    while ((at[length] & 0xC0) == 0x80) length++;
  } else {
    length = punctuation_length(at);
  }
  return length;
}

// 0 for a comment that never ends.
static size_t comment_length(const char *at) {
  if (at[1] == '/') return strcspn(at, "\n");
  for (size_t length = 2; at[length]; length++)
    if (at[length] == '*' && at[length + 1] == '/') return length + 2;
  return 0;
}

static bool read_tokens(GlslSource *source, Spliced *spliced, Place start, Tokens *tokens, Error *error) {
  Token next = {.starts_line = true};
  size_t length = 0;
  for (const char *at = spliced->text.chars; *at; at += length) {
    next.place = place_of(spliced, at, start);
    if ((length = space_length(at))) {
      next.spaced = true;
      if (*at == '\n') next.starts_line = true;
    } else if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
      length = comment_length(at);
      if (!length)
        return error_at(error, start.file ? start.file : "", next.place.line, "this comment has no */");
      if (!next.starts_line && !ARRAY_LAST(*tokens).comment)
        ARRAY_LAST(*tokens).comment = glsl_own(source, shader_text_plain(at, length));
      next.spaced = true;
    } else {
      length = token_length(at);
      next.word = glsl_intern(source, at, length);
      next.word->mentioned = true;
      if (next.starts_line) next.in_directive = token_is(&next, "#");
      ARRAY_PUSH(*tokens, next);
      next.spaced = next.starts_line = false;
    }
  }
  return true;
}

bool glsl_tokenize(GlslSource *source, const char *text, Place start, Tokens *tokens, Error *error) {
  Spliced spliced = splice_lines(text);
  bool done = read_tokens(source, &spliced, start, tokens, error);
  free(spliced.text.chars);
  ARRAY_FREE(spliced.line_starts);
  return done;
}
