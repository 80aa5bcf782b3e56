#include "dialects/json_text.h"

#include "base/text.h"
#include "glsl/shader_text.h"

#include <string.h>

// json-c stops at a bad character or just after it, and at the digit after a decimal comma. Where a curly
// quote fails to end a string, it stops after the next straight one.
static void blame_character(const char *text, size_t length, size_t stop, const char *path, int first_line,
                            Error *error) {
  enum { REACH = 80, MAX_CHARACTER = 4 };
  size_t start = stop > REACH ? stop - REACH : 0,
         end = length - stop > MAX_CHARACTER ? stop + MAX_CHARACTER : length;
  while (start < stop && (text[start] & 0xC0) == 0x80) start++;
  const char *here = shader_text_find_lookalike(text + stop, 1);
  const char *lookalike =
      here && (text[stop] & 0xC0) != 0x80 ? here : shader_text_find_lookalike(text + start, end - start);
  size_t before = stop < 2 ? stop : 2;
  if (shader_text_odd_space(text + stop)) {
    error_at(error, path, error->line, "%s; it is a no-break or other Unicode space", error->message);
  } else if (lookalike) {
    error->line = first_line + string_count_line_ends(text, (size_t)(lookalike - text));
    shader_text_blame(lookalike, 1, error);
  } else {
    shader_text_blame(text + stop - before, before + (stop < length), error);
  }
}

json_object *json_text_parse(const char *text, size_t length, const char *what, const char *path,
                             int first_line, Error *error) {
  json_tokener *tokener = json_tokener_new_ex(JSON_TEXT_MAX_DEPTH);
  json_object *root = json_tokener_parse_ex(tokener, text, (int)length);
  enum json_tokener_error fault = json_tokener_get_error(tokener);
  size_t stop = json_tokener_get_parse_end(tokener);
  int line = root ? 0 : first_line + string_count_line_ends(text, stop);
  json_tokener_free(tokener);
  if (fault == json_tokener_error_depth)
    error_at(error, path, line, "%s nests deeper than the limit of %d", what, JSON_TEXT_MAX_DEPTH);
  else if (!root)
    error_at(error, path, line, "%s is not valid JSON: %s", what,
             fault == json_tokener_continue ? "it ends too soon" : json_tokener_error_desc(fault));
  if (!root && fault != json_tokener_error_depth)
    blame_character(text, length, stop, path, first_line, error);
  return root;
}

size_t json_list_length(json_object *list) {
  return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}
