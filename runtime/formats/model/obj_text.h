// The lines, words and numbers that OBJ and MTL files are made of. Its holder calls obj_text_close.
#pragma once

#include "base/text.h"
#include "os/watch.h"

// Points into the file, or into the current line if that was continued.
typedef struct {
  const char *chars;
  size_t length;
} ObjWord;

typedef struct {
  const char *path;
  Error *error;
  Blob blob;
  char newline;
  const char *next_line;
  int lines_read;
  Text joined;          // the current line, if it was continued
  int line;             // where the current line began
  ObjWord keyword;      // its first word
  const char *at, *end; // the rest of it; `end` points at a character that is no part of a number
} ObjText;

bool obj_text_open(ObjText *text, const char *path, Watch *watch, Error *error);
void obj_text_close(ObjText *text);
// Goes back to where `next_line` and `lines_read` once were.
void obj_text_rewind(ObjText *text, const char *next_line, int lines_read);
// Passes quickly over whole `f` lines that come next. It may leave some for obj_text_next_line.
void obj_text_skip_faces(ObjText *text);
// Moves to the next line that is neither blank nor a comment.
bool obj_text_next_line(ObjText *text);
// The next word, or an empty one at the end of the line.
ObjWord obj_text_word(ObjText *text);
// The rest of the line without blanks round it, for the caller to free. A name may hold a `#`, so any comment
// is still there.
char *obj_text_rest(ObjText *text);
// Takes the next word only if it is a number. C's spellings of NaN and infinity count.
bool obj_text_number(ObjText *text, float *number);
// Reads the rest of the line as `least` to `most` numbers. Returns how many, or 0 with the error filled.
int obj_text_numbers(ObjText *text, float *numbers, int least, int most);
// Blames the next word for not being what was `expected`. Returns false.
bool obj_text_reject(ObjText *text, const char *expected);
// Cuts a string at a `#` that follows a blank.
void obj_strip_comment(char *string);

static inline bool obj_is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline bool obj_is_digit(char c) { return c >= '0' && c <= '9'; }

// Extends `number` by the digits at `at`, wrapping round if they are too many, and returns their end.
static inline const char *obj_append_digits(const char *at, uint64_t *number) {
  uint64_t value = *number;
  for (uint64_t digit; (digit = (uint64_t)(unsigned char)*at - '0') < 10; at++) value = value * 10 + digit;
  *number = value;
  return at;
}

static inline bool obj_word_is(ObjWord word, const char *string) {
  return word.length == strlen(string) && memcmp(word.chars, string, word.length) == 0;
}

static inline bool obj_text_ends_word(const ObjText *text, const char *at) {
  return at >= text->end || obj_is_blank(*at) || *at == '#';
}

// Skips blanks, and tells whether anything but a comment is left on the line.
static inline bool obj_text_has_more(ObjText *text) {
  const char *at = text->at, *end = text->end;
  while (at < end && obj_is_blank(*at)) at++;
  text->at = at;
  return at < end && *at != '#';
}
