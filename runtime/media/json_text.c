#include "media/json_text.h"

#include "base/text.h"

json_object *json_text_parse(const char *text, size_t length, const char *what, const char *path,
                             int first_line, Error *error) {
  json_tokener *tokener = json_tokener_new_ex(JSON_TEXT_MAX_DEPTH);
  json_object *root = json_tokener_parse_ex(tokener, text, (int)length);
  enum json_tokener_error fault = json_tokener_get_error(tokener);
  int line = root ? 0 : first_line + string_count_line_ends(text, json_tokener_get_parse_end(tokener));
  json_tokener_free(tokener);
  if (fault == json_tokener_error_depth)
    error_at(error, path, line, "%s nests deeper than the limit of %d", what, JSON_TEXT_MAX_DEPTH);
  else if (!root)
    error_at(error, path, line, "%s is not valid JSON: %s", what,
             fault == json_tokener_continue ? "it ends too soon" : json_tokener_error_desc(fault));
  return root;
}

size_t json_list_length(json_object *list) {
  return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}
