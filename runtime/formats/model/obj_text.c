#include "formats/model/obj_text.h"

#include "formats/model/model_data.h"

#include <math.h>

static bool check_encoding(ObjText *text) {
  Blob *blob = &text->blob;
  if (string_starts_with(blob->bytes, "\xFF\xFE") || string_starts_with(blob->bytes, "\xFE\xFF"))
    return error_at(text->error, text->path, 0, "the file is UTF-16 text: save it as UTF-8");
  // Some programs end a file with C's terminator or with the end-of-file mark of DOS.
  if (blob->size && (!blob->bytes[blob->size - 1] || blob->bytes[blob->size - 1] == '\x1A'))
    blob->bytes[--blob->size] = '\0';
  if (strlen(blob->bytes) == blob->size) return true;
  return error_at(text->error, text->path, 0,
                  "the file holds zero bytes: it is binary, UTF-16 or only partly saved");
}

bool obj_text_open(ObjText *text, const char *path, Watch *watch, Error *error) {
  *text = (ObjText){.path = path, .error = error};
  if (!watch_read(watch, path, MODEL_MAX_FILE_BYTES, &text->blob, error) || !check_encoding(text))
    return false;
  const char *first_break = text->blob.bytes + strcspn(text->blob.bytes, "\r\n");
  bool returns_only = *first_break == '\r' && first_break[strspn(first_break, "\r")] != '\n';
  text->newline = returns_only ? '\r' : '\n';
  text->next_line = text->blob.bytes;
  return true;
}

void obj_text_close(ObjText *text) {
  free(text->blob.bytes);
  free(text->joined.chars);
  *text = (ObjText){0};
}

void obj_text_rewind(ObjText *text, const char *next_line, int lines_read) {
  text->next_line = next_line;
  text->lines_read = lines_read;
}

static const char *end_of_line(const ObjText *text, const char *line) {
  const char *end = strchr(line, text->newline);
  return end ? end : line + strlen(line);
}

// A line that ends in a digit is not continued.
void obj_text_skip_faces(ObjText *text) {
  while (text->next_line[0] == 'f' && text->next_line[1] == ' ') {
    const char *end = end_of_line(text, text->next_line);
    if (!*end || !obj_is_digit(end[end[-1] == '\r' ? -2 : -1])) return;
    text->next_line = end + 1;
    text->lines_read++;
  }
}

static inline void read_physical_line(ObjText *text) {
  text->at = text->next_line;
  if (*text->at == '\xEF') text->at = string_skip_bom(text->at); // joined files have one in the middle
  text->end = end_of_line(text, text->at);
  text->next_line = *text->end ? text->end + 1 : text->end;
  text->lines_read++;
  while (text->end > text->at && obj_is_blank(text->end[-1])) text->end--;
}

// A comment that ends in a Windows folder does not run on.
static bool is_continued(const ObjText *text) {
  return text->end > text->at && text->end[-1] == '\\' &&
         !memchr(text->at, '#', (size_t)(text->end - text->at));
}

static void join_lines(ObjText *text) {
  text->joined.length = 0;
  for (; is_continued(text); read_physical_line(text)) {
    text_append(&text->joined, text->at, (size_t)(text->end - text->at) - 1);
    text_add(&text->joined, " ");
  }
  text_append(&text->joined, text->at, (size_t)(text->end - text->at));
  text->at = text->joined.chars;
  text->end = text->at + text->joined.length;
}

bool obj_text_next_line(ObjText *text) {
  while (*text->next_line) {
    read_physical_line(text);
    text->line = text->lines_read;
    if (is_continued(text)) join_lines(text);
    text->keyword = obj_text_word(text);
    if (text->keyword.length) return true;
  }
  return false;
}

ObjWord obj_text_word(ObjText *text) {
  if (!obj_text_has_more(text)) return (ObjWord){text->at, 0};
  const char *start = text->at, *at = start;
  while (at < text->end && !obj_is_blank(*at)) at++;
  text->at = at;
  return (ObjWord){start, (size_t)(at - start)};
}

char *obj_text_rest(ObjText *text) {
  obj_text_has_more(text);
  const char *end = text->end;
  while (end > text->at && obj_is_blank(end[-1])) end--;
  return string_slice(text->at, (size_t)(end - text->at));
}

void obj_strip_comment(char *string) {
  for (char *mark = strchr(string, '#'); mark; mark = strchr(mark + 1, '#')) {
    if (mark == string || !obj_is_blank(mark[-1])) continue;
    while (mark > string && obj_is_blank(mark[-1])) mark--;
    *mark = '\0';
    return;
  }
}

// Reads `-12.5` and its like several times faster than strtof, and leaves every other form.
static inline bool take_plain_decimal(ObjText *text, float *number) {
  static const double units[] = {1,     1e-1,  1e-2,  1e-3,  1e-4,  1e-5,  1e-6,  1e-7,  1e-8, 1e-9,
                                 1e-10, 1e-11, 1e-12, 1e-13, 1e-14, 1e-15, 1e-16, 1e-17, 1e-18};
  static const double signs[] = {1, -1}; // a branch here would be mispredicted half the time
  bool negative = *text->at == '-';
  uint64_t digits = 0;
  const char *start = text->at + negative, *point = obj_append_digits(start, &digits);
  const char *fraction = point + (*point == '.'), *end = obj_append_digits(fraction, &digits);
  size_t count = (size_t)(point - start + (end - fraction));
  if (count == 0 || count >= COUNT_OF(units) || (end < text->end && !obj_is_blank(*end))) return false;
  *number = (float)((double)(int64_t)digits * units[end - fraction] * signs[negative]);
  text->at = end;
  return true;
}

static bool take_any_number(ObjText *text, float *number) {
  char *end;
  *number = strtof(text->at, &end);
  if (end == text->at || !obj_text_ends_word(text, end)) return false;
  if (*end == '#' && end[-1] == '.') { // Microsoft's C prints NaN as 1.#QNAN or -1.#IND
    *number = NAN;
    obj_text_word(text);
    return true;
  }
  text->at = end;
  return true;
}

static inline bool take_number(ObjText *text, float *number) {
  return obj_text_has_more(text) && (take_plain_decimal(text, number) || take_any_number(text, number));
}

bool obj_text_number(ObjText *text, float *number) { return take_number(text, number); }

bool obj_text_reject(ObjText *text, const char *expected) {
  ObjWord word = obj_text_word(text);
  const char *hint = memchr(word.chars, ',', word.length) ? ": use a decimal point, and no commas" : "";
  return error_at(text->error, text->path, text->line, "expected %s, not '%.*s'%s", expected,
                  (int)(word.length < 60 ? word.length : 60), word.chars, hint);
}

int obj_text_numbers(ObjText *text, float *numbers, int least, int most) {
  int count = 0;
  while (count < most && take_number(text, &numbers[count])) count++;
  if (obj_text_has_more(text)) {
    obj_text_reject(text, count < most ? "a number" : "the end of the line");
    return 0;
  }
  if (count >= least) return count;
  error_at(text->error, text->path, text->line, "'%.*s' needs %d number%s, but has %d",
           (int)text->keyword.length, text->keyword.chars, least, least == 1 ? "" : "s", count);
  return 0;
}
